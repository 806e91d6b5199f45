package dev.hindsight.input.json;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import tools.jackson.core.JsonToken;

/**
 * Finds the items of a JSON body. They stand in an array, on lines of their own or alone, unless {@code rowsAt} names an
 * array inside a document. Several such documents may follow each other, as pages do, if each has the array.
 */
final class ItemFinder {

    private final JsonTokens tokens;
    private final String rowsAt;
    private boolean documentHasRows;
    private boolean inRows;

    /** @param rowsAt empty if the items are not wrapped in a document */
    ItemFinder(JsonTokens tokens, String rowsAt) {
        this.tokens = tokens;
        this.rowsAt = rowsAt;
    }

    /** Moves to the first token of the next item, or gives false at the end of the body. */
    boolean advance() {
        return rowsAt.isEmpty() ? advanceAtTop() : advanceInDocument();
    }

    private boolean advanceAtTop() {
        JsonToken token = tokens.next();
        while (token == JsonToken.END_ARRAY || (token == JsonToken.START_ARRAY && tokens.depth() == 1)) {
            // The allowance is not renewed here, so that an endless run of empty arrays meets the limit for a row.
            token = tokens.parser().nextToken();
        }
        return token != null;
    }

    private boolean advanceInDocument() {
        while (!inRows || tokens.next() == JsonToken.END_ARRAY) {
            if (tokens.depth() == 0 && !startDocument()) {
                return false;
            }
            String array = tokens.nextArray();
            inRows = rowsAt.equals(array);
            documentHasRows |= inRows;
            if (array == null && !documentHasRows) {
                throw notFound("");
            } else if (array != null && !inRows) {
                tokens.skipChildren();
            }
        }
        return true;
    }

    private boolean startDocument() {
        JsonToken start = tokens.next();
        if (start != null && start != JsonToken.START_OBJECT) {
            throw notFound(" For a body that is an array of rows, send rowsAt with no value, or leave it out.");
        }
        documentHasRows = false;
        return start != null;
    }

    private Problem notFound(String advice) {
        return ErrorCode.INVALID_PARAMETER.problem(
                "rowsAt is " + Excerpt.quoted(rowsAt) + ", but the document has no array there." + advice);
    }
}
