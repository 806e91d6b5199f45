package dev.hindsight.cli.plan;

import dev.hindsight.cli.terminal.Failure;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLAnchorReplayingFactory;
import tools.jackson.dataformat.yaml.YAMLFactory;
import tools.jackson.dataformat.yaml.YAMLReadFeature;

/**
 * Reads a YAML file as JSON, and notes the line of each field. Only what JSON would write the same way is a number or a
 * boolean, so {@code NO}, {@code 010}, {@code 1e3} and {@code 2024-01-01} stay the text that they are.
 */
final class YamlFile {

    /** @param path such as {@code columns[2].type}, as the service names a field */
    record Field(String path, int line, JsonNode value) {}

    private static final int MAX_BYTES = 1 << 20;
    private static final Pattern PLAIN_NUMBER = Pattern.compile("(0|-?[1-9]\\d{0,99})(\\.\\d{1,6})?");
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final YAMLFactory YAML = YAMLAnchorReplayingFactory.builder()
            .disable(YAMLReadFeature.EMPTY_STRING_AS_NULL)
            .build();

    private final Path path;
    private final Map<String, Field> fields = new LinkedHashMap<>();
    private final ObjectNode root;

    YamlFile(Path path) {
        this.path = path;
        try (JsonParser parser = YAML.createParser(ObjectReadContext.empty(), new StringReader(text()))) {
            root = document(parser);
        }
    }

    ObjectNode root() {
        return root;
    }

    Place top() {
        return new Place(path, fields, "");
    }

    private String text() {
        try {
            if (Files.size(path) > MAX_BYTES) {
                throw new Mistake(path, "A definition may be up to 1 MB long.");
            }
            return Files.readString(path);
        } catch (CharacterCodingException notUtf8) {
            throw new Mistake(path, "The file is not UTF-8 text. Save it as UTF-8.");
        } catch (IOException unreadable) {
            throw Failure.of(path, unreadable);
        }
    }

    private ObjectNode document(JsonParser parser) {
        try {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw fault(1, "The file has no definition. It needs at least key and columns.");
            }
            ObjectNode document = object(parser, "");
            if (parser.nextToken() != null) {
                throw fault(line(parser), "A second document starts here. Give each dimension a file of its own.");
            }
            return document;
        } catch (JacksonException malformed) {
            throw malformed.getCause() instanceof MarkedYamlEngineException marked
                    ? fault(marked, line(parser))
                    : fault(line(parser), "Not valid YAML: " + malformed.getOriginalMessage());
        }
    }

    private JsonNode value(JsonParser parser, String field, int line) {
        if (parser.getTypeId() instanceof String tag && !tag.equals("tag:yaml.org,2002:str")) {
            throw fault(line, field + " has a tag, which means nothing here. Put text that starts with ! in quotes.");
        }
        JsonNode value = switch (parser.currentToken()) {
            case START_OBJECT -> object(parser, field + ".");
            case START_ARRAY -> array(parser, field);
            default -> scalar(parser);
        };
        fields.put(field, new Field(field, line, value));
        return value;
    }

    private ObjectNode object(JsonParser parser, String prefix) {
        ObjectNode object = NODES.objectNode();
        while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
            String name = parser.currentName();
            int line = line(parser);
            Field first = fields.get(prefix + name);
            if (first != null) {
                throw fault(line, first.path() + " is given twice, here and on line " + first.line() + ".");
            }
            parser.nextToken();
            object.set(name, value(parser, prefix + name, line));
        }
        return object;
    }

    private ArrayNode array(JsonParser parser, String field) {
        ArrayNode array = NODES.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            array.add(value(parser, field + "[" + array.size() + "]", line(parser)));
        }
        return array;
    }

    private static JsonNode scalar(JsonParser parser) {
        String text = parser.getString();
        JsonToken token = parser.currentToken();
        long lengthInFile = parser.currentLocation().getCharOffset()
                - parser.currentTokenLocation().getCharOffset();
        boolean unquoted = token != JsonToken.VALUE_STRING || lengthInFile == text.length();
        if (unquoted && text.matches("|~|null")) {
            return NODES.nullNode();
        }
        if (token.isBoolean() && text.matches("true|false")) {
            return NODES.booleanNode(text.equals("true"));
        }
        return token.isNumeric() && PLAIN_NUMBER.matcher(text).matches()
                ? NODES.numberNode(new BigDecimal(text))
                : NODES.stringNode(text);
    }

    private static int line(JsonParser parser) {
        return Math.max(1, parser.currentTokenLocation().getLineNr());
    }

    /** An unclosed bracket or quote is noticed only lines later, so the message also says where that began. */
    private Mistake fault(MarkedYamlEngineException marked, int lastLine) {
        int line = lineOf(marked.getProblemMark()).orElse(lastLine);
        String context = lineOf(marked.getContextMark())
                .filter(start -> start != line)
                .map(start -> ", " + marked.getContext() + " that starts on line " + start)
                .orElse("");
        return fault(line, "Not valid YAML: " + marked.getProblem() + context + ".");
    }

    private static Optional<Integer> lineOf(Optional<Mark> mark) {
        return mark.map(found -> found.getLine() + 1);
    }

    private Mistake fault(int line, String message) {
        return new Mistake(path, line, message);
    }
}
