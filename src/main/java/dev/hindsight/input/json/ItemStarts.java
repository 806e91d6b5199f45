package dev.hindsight.input.json;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonToken;

/** Where in a JSON body its items are. */
sealed interface ItemStarts {

    /** Moves to the first token of the next item. False at the end of the body. */
    boolean advance(JsonTokens tokens);

    /** Items that stand in an array, on lines of their own, or alone. */
    final class TopLevel implements ItemStarts {

        private boolean inArray;

        @Override
        public boolean advance(JsonTokens tokens) {
            JsonToken token = tokens.next();
            while (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
                inArray = !inArray;
                // With no new allowance, so that a run of empty arrays meets the limit for a row.
                token = tokens.parser().nextToken();
            }
            return token != null;
        }
    }

    /** The items of the array at a path. Several documents may follow each other, as pages do, if each has it. */
    final class AtPath implements ItemStarts {

        private final String path;
        private @Nullable JsonArrays document;
        private boolean found;
        private boolean inArray;

        AtPath(String path) {
            this.path = path;
        }

        @Override
        public boolean advance(JsonTokens tokens) {
            while (!inArray || tokens.next() == JsonToken.END_ARRAY) {
                inArray = seek(tokens);
                if (!inArray) {
                    return false;
                }
            }
            return true;
        }

        private boolean seek(JsonTokens tokens) {
            while (true) {
                if (document == null) {
                    JsonToken start = tokens.next();
                    if (start == null) {
                        return false;
                    } else if (start != JsonToken.START_OBJECT) {
                        throw notFound(
                                " For a body that is an array of rows, send rowsAt with no value, or leave it out.");
                    }
                    document = new JsonArrays(tokens);
                    found = false;
                }
                String array = document.next();
                if (path.equals(array)) {
                    found = true;
                    return true;
                } else if (array != null) {
                    tokens.skipChildren();
                } else if (found) {
                    document = null;
                } else {
                    throw notFound("");
                }
            }
        }

        private Problem notFound(String advice) {
            return ErrorCode.INVALID_PARAMETER.problem(
                    "rowsAt is " + Excerpt.quoted(path) + ", but the document has no array there." + advice);
        }
    }
}
