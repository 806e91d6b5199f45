package dev.hindsight.input.json;

import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.MeteredStream;
import dev.hindsight.input.value.CanonicalJson;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.platform.Limits;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/** A parser that may read one row's worth of bytes after each call of {@link #next}, and no more. */
final class JsonTokens implements AutoCloseable {

    private final Limits limits;
    private final MeteredStream bytes;
    private final RecurringObjects text;
    private final JsonParser parser;
    private boolean empty = true;

    JsonTokens(FileContent content, InputStream body) {
        this.limits = content.limits();
        this.bytes = MeteredStream.perRow(body, limits);
        try {
            this.text = new RecurringObjects(content.text(bytes));
            this.parser = CanonicalJson.PARSERS.createParser(ObjectReadContext.empty(), text);
        } catch (IOException e) {
            IOUtils.closeQuietly(bytes);
            throw content.unreadable(e, 0);
        }
    }

    JsonParser parser() {
        return parser;
    }

    RecurringObjects recurringObjects() {
        return text;
    }

    /** For the tokens around the rows. Null at the end of the body. */
    @Nullable
    JsonToken next() {
        bytes.renew();

        JsonToken token = parser.nextToken();
        empty &= token == null;
        // The parser keeps the name of each field that it is inside of.
        if (token == JsonToken.PROPERTY_NAME
                && parser.currentName().length() > limits.cellSize().toBytes()) {
            throw Refusals.cellTooLarge(limits, 0);
        } else if (depth() > Math.max(limits.jsonDepth(), 2)) {
            throw Refusals.nestedTooDeep(limits, 0);
        }
        return token;
    }

    /** The current field's name, shortened if it is absurdly long. */
    String name() {
        return Excerpt.of(parser.currentName());
    }

    /** Whether there has been no token so far. */
    boolean isEmpty() {
        return empty;
    }

    /** How many arrays and objects are open. */
    int depth() {
        return parser.streamReadContext().getNestingDepth();
    }

    /** Passes over the rest of the array or object that was just opened. */
    void skipChildren() {
        int depth = depth();
        while (depth() >= depth) {
            next();
        }
    }

    @Override
    public void close() {
        parser.close();
    }
}
