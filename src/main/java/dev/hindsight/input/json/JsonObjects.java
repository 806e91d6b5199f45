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
    public record Flat(List<String> names, @Nullable Object[] cells) {

        @Nullable
        public Object get(String name) {
            int index = names.indexOf(name);
            return index < 0 ? null : cells[index];
        }
    }

    private final FileContent content;
    private final Limits limits;
    private final ItemStarts starts;
    private final JsonTokens tokens;
    private final JsonParser parser;
    private final RecurringNames recurringNames;
    private final List<String> names = new ArrayList<>();
    private final List<@Nullable Object> cells = new ArrayList<>();
    private List<String> lastNames = List.of();
    private long number;
    private long line;

    public JsonObjects(FileContent content) {
        this(content, new ItemStarts.TopLevel());
    }

    JsonObjects(FileContent content, ItemStarts starts) {
        this.content = content;
        this.limits = content.limits();
        this.starts = starts;
        this.tokens = new JsonTokens(content, content.bytes());
        this.parser = tokens.parser();
        this.recurringNames = new RecurringNames(parser);
    }

    /** Reads the next item with the given reader, which finds the parser at its first token. Null at the end. */
    public <T> @Nullable T next(Supplier<T> item) {
        number++;
        try {
            if (starts.advance(tokens)) {
                line = parser.currentTokenLocation().getLineNr();
                recurringNames.startItem();
                return item.get();
            } else if (tokens.isEmpty() && content.media().kind() == FileMedia.Kind.JSON) {
                throw ErrorCode.MALFORMED_BODY.problem("The body is empty. Send [] for a batch with no rows.");
            }
            return null;
        } catch (JacksonException e) {
            throw explained(e);
        }
    }

    /** Of the item being read, counted from 1. */
    long number() {
        return number;
    }

    /** The line on which the item being read starts. */
    public long line() {
        return line;
    }

    public JsonParser parser() {
        return parser;
    }

    public void requireObject() {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw Refusals.malformed(number, line, "Not a JSON object. Send each row as one, such as {\"id\": 1}.");
        }
    }

    /** Reads the object that the parser is at. */
    public Flat object() {
        return object(this::add);
    }

    /** @param field gets each name with the parser at its value, and reads that value */
    Flat object(Consumer<String> field) {
        requireObject();
        names.clear();
        cells.clear();
        forEachField(field);
        if (!names.equals(lastNames)) {
            lastNames = new ArrayList<>(names);
        }
        return new Flat(lastNames, cells.toArray());
    }

    /** The same for a reader that keeps the values itself. */
    public void forEachField(Consumer<String> field) {
        for (String name = recurringNames.next(); name != null; name = recurringNames.next()) {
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

    /** Of the object being read. They may be changed. */
    List<String> namesSoFar() {
        return names;
    }

    /** Reads the value that the parser is at. */
    @Nullable
    public Object cell() {
        return switch (parser.currentToken()) {
            case VALUE_NULL -> null;
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_STRING -> scalar();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> new Cells.Numeral(scalar());
            default -> new Cells.Nested(nested());
        };
    }

    /** The same for a value that many items have. Gives its JSON if it is an object, and otherwise null. */
    public @Nullable String recurringObject() {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            cell();
            return null;
        }
        try {
            String json = tokens.recurringObjects().passOver(parser);
            if (json == null) {
                json = nested();
                tokens.recurringObjects().remember(json);
            }
            return json;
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
                        .formatted(at.getLineNr(), tokens.recurringObjects().columnOf(at)));
    }
}
