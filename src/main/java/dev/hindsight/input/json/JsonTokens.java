package dev.hindsight.input.json;

import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.MeteredStream;
import dev.hindsight.input.value.CanonicalJson;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.platform.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamContext;

/** A parser that may read one row's worth of bytes after each call of {@link #next}, and no more. */
final class JsonTokens implements AutoCloseable {

    private final Limits limits;
    private final MeteredStream bytes;
    private final RepeatedObjects text;
    private final JsonParser parser;
    private boolean empty = true;

    JsonTokens(FileContent content, InputStream body) {
        this.limits = content.limits();
        this.bytes = MeteredStream.perRow(body, limits);
        try {
            this.text = new RepeatedObjects(content.text(bytes));
            this.parser = CanonicalJson.PARSERS.createParser(ObjectReadContext.empty(), text);
        } catch (IOException e) {
            IOUtils.closeQuietly(bytes);
            throw content.unreadable(e, 0);
        }
    }

    JsonParser parser() {
        return parser;
    }

    RepeatedObjects repeatedObjects() {
        return text;
    }

    /** Reads a token outside the rows, with a new allowance of bytes. Gives null at the end of the body. */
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

    /**
     * Moves to the start of the document's next array, and gives its path, such as {@code result.items}, or null at the
     * document's end. The caller reads the whole array. Nothing is kept, so the document may be of any size.
     */
    @Nullable
    String nextArray() {
        while (next() != JsonToken.START_ARRAY) {
            if (depth() == 0) {
                return null;
            }
        }
        var path = new ArrayDeque<String>();
        for (TokenStreamContext in = parser.streamReadContext().getParent(); !in.inRoot(); in = in.getParent()) {
            path.push(Excerpt.of(in.currentName()));
        }
        return String.join(".", path);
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
