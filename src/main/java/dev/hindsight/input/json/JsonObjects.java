package dev.hindsight.input.json;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.value.CanonicalJson;
import dev.hindsight.input.value.ValueReader;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.value.JsonValue;
import dev.hindsight.platform.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.UnexpectedEndOfInputException;

/** Reads the items of a JSON body, one at a time. */
public final class JsonObjects implements AutoCloseable {

    /** An object's fields, and their values as {@link Cells}. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Fields(List<String> names, @Nullable Object[] cells) {

        public @Nullable Object get(String name) {
            int index = names.indexOf(name);
            return index < 0 ? null : cells[index];
        }
    }

    private final FileContent content;
    private final Limits limits;
    private final ItemFinder items;
    private final JsonTokens tokens;
    private final JsonParser parser;
    private final List<String> names = new ArrayList<>();
    private final List<@Nullable Object> cells = new ArrayList<>();
    private List<String> lastNames = List.of();
    private long number;
    private long line;

    /** @param rowsAt the path of the array of items, or empty if no document is around them */
    public JsonObjects(FileContent content, String rowsAt) {
        this.content = content;
        this.limits = content.limits();
        this.tokens = new JsonTokens(content, content.bytes());
        this.parser = tokens.parser();
        this.items = new ItemFinder(tokens, rowsAt);
    }

    /** Reads the next item with the given reader, which finds the parser at its first token. Null at the end. */
    public <T> @Nullable T next(Supplier<T> item) {
        number++;
        try {
            if (items.advance()) {
                line = parser.currentTokenLocation().getLineNr();
                return item.get();
            } else if (tokens.isEmpty() && content.media().kind() == FileMedia.Kind.JSON) {
                throw ErrorCode.MALFORMED_BODY.problem("The body is empty. Send [] for a batch with no rows.");
            }
            return null;
        } catch (JacksonException e) {
            throw explained(e);
        }
    }

    /** The number of the item being read, counted from 1. */
    long number() {
        return number;
    }

    /** The line on which the item being read starts. */
    long line() {
        return line;
    }

    public JsonParser parser() {
        return parser;
    }

    /** Reads the object that the parser is at. */
    public Fields object() {
        return object(this::add);
    }

    /** Reads an object whose fields the consumer chooses and renames, by calling {@link #add}. */
    Fields object(Consumer<String> field) {
        names.clear();
        cells.clear();
        forEachField(field);
        if (!names.equals(lastNames)) {
            lastNames = new ArrayList<>(names);
        }
        return new Fields(lastNames, cells.toArray());
    }

    /** Gives each of an object's names to the consumer, which finds the parser at the value and must read that. */
    public void forEachField(Consumer<String> field) {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw Refusals.malformed(number, line, "Not a JSON object. Send each row as one, such as {\"id\": 1}.");
        }
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            parser.nextToken();
            field.accept(name);
        }
    }

    /** Adds the value that the parser is at to the object being read. */
    void add(String name) {
        if (names.size() == limits.fields()) {
            throw Refusals.tooManyFields(limits, number);
        }
        names.add(name);
        cells.add(cell());
    }

    /** The names that the object being read has so far. The caller may change them. */
    List<String> namesSoFar() {
        return names;
    }

    /** Reads the value that the parser is at. */
    public @Nullable Object cell() {
        return switch (parser.currentToken()) {
            case VALUE_NULL -> null;
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_STRING -> scalar();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> new Cells.Numeral(scalar());
            default -> new Cells.Nested(nested());
        };
    }

    /** Reads the object that the parser is at as JSON, and does so quickly if an earlier item had the same one. */
    public String repeatedObject() {
        try {
            return content.shortcuts().repeatedSchemas()
                    ? tokens.repeatedObjects().read(parser, this::nested)
                    : nested();
        } catch (IOException e) {
            throw content.unreadable(e, number - 1);
        }
    }

    @Override
    public void close() {
        parser.close();
    }

    private String scalar() {
        String text = parser.getString();
        requireCellSize(text.length());
        return text;
    }

    /** Copies the value without its white space. It is only checked further if a column wants it. */
    private String nested() {
        var json = new StringBuilder();
        int depth = 0;
        boolean afterValue = false;
        for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
            json.append(afterValue && !token.isStructEnd() ? "," : "");
            switch (token) {
                case PROPERTY_NAME ->
                    json.append(JsonValue.ofText(parser.currentName()).canonical())
                            .append(':');
                case VALUE_STRING -> json.append(JsonValue.ofText(scalar()).canonical());
                default -> json.append(parser.getString());
            }
            afterValue = token.isScalarValue() || token.isStructEnd();
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            if (depth > limits.jsonDepth()) {
                throw Refusals.nestedTooDeep(limits, number);
            }
            requireCellSize(json.length());
            if (depth == 0) {
                return json.toString();
            }
        }
    }

    private void requireCellSize(int length) {
        if (length > limits.cellSize().toBytes()) {
            throw Refusals.cellTooLarge(limits, number);
        }
    }

    /** Jackson's own messages advise on its settings, and quote the input. */
    private RuntimeException explained(JacksonException failure) {
        if (failure.getCause() instanceof IOException unreadable) {
            return content.unreadable(unreadable, number - 1);
        }
        if (CanonicalJson.isBrokenSurrogate(failure)) {
            return Refusals.invalid(number, ValueReader.HALF_A_PAIR);
        }
        if (failure instanceof UnexpectedEndOfInputException
                || String.valueOf(failure.getOriginalMessage()).startsWith("Unexpected end-of-input")) {
            return Refusals.malformed(number, "The JSON ends before it is complete. The body may be cut off.");
        }
        TokenStreamLocation at = failure.getLocation() == null ? parser.currentLocation() : failure.getLocation();
        return Refusals.malformed(
                number,
                ("Not valid JSON at line %d, column %d. JSON has no comments, trailing commas, single quotes or NaN;"
                                + " and other formats need their own Content-Type.")
                        .formatted(at.getLineNr(), tokens.repeatedObjects().columnOf(at)));
    }
}
