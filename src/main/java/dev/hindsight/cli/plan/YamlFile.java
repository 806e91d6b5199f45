package dev.hindsight.cli.plan;

import dev.hindsight.cli.terminal.Failure;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.resolver.ScalarResolver;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads a YAML file as JSON, and notes the line of each field. Only what JSON would write the same way is a number or a
 * boolean, so {@code NO}, {@code 010}, {@code 1e3} and {@code 2024-01-01} stay the text that they are.
 */
final class YamlFile {

    /** @param path such as {@code columns[2].type}, as the service names a field */
    record Field(String path, int line, JsonNode value) {}

    private static final int MAX_BYTES = 1 << 20;

    /** Aliases of aliases can make a short file stand for any number of values. */
    private static final int MAX_VALUES = 100_000;

    private static final Pattern PLAIN_NUMBER = Pattern.compile("(0|-?[1-9]\\d{0,99})(\\.\\d{1,6})?");
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final Tag PLAIN = new Tag("plain");
    private static final Set<Tag> KNOWN_TAGS = Set.of(PLAIN, Tag.MERGE, Tag.STR, Tag.SEQ, Tag.MAP);

    /** This schema leaves the meaning of a value without quotes open, where YAML's own schemas would guess. */
    private static final class LiteralSchema extends FailsafeSchema {
        @Override
        public ScalarResolver getScalarResolver() {
            return (text, plain) -> !plain ? Tag.STR : text.equals("<<") ? Tag.MERGE : PLAIN;
        }
    }

    private final Path path;
    private final Map<String, Field> fields = new LinkedHashMap<>();
    private final ObjectNode root;
    private int values;

    YamlFile(Path path) {
        this.path = path;
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new LiteralSchema())
                .setMaxAliasesForCollections(MAX_VALUES)
                .build();
        try {
            root = document(new Compose(settings).composeAllFromString(text()).iterator());
        } catch (MarkedYamlEngineException malformed) {
            throw fault(malformed);
        } catch (YamlEngineException malformed) {
            throw new Mistake(path, "Not valid YAML: " + malformed.getMessage());
        } catch (StackOverflowError tooDeep) {
            // The library has no limit on depth.
            throw new Mistake(path, "The file is nested too deeply.");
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

    private ObjectNode document(Iterator<Node> documents) {
        if (!(documents.hasNext() && documents.next() instanceof MappingNode mapping)) {
            throw fault(1, "The file has no definition. It needs at least key and columns.");
        }
        if (documents.hasNext()) {
            throw fault(
                    line(documents.next()), "A second document starts here. Give each dimension a file of its own.");
        }
        return object(mapping, "");
    }

    private JsonNode value(Node node, String field, int line) {
        if (!KNOWN_TAGS.contains(node.getTag())) {
            throw fault(line, field + " has a tag, which means nothing here. Put text that starts with ! in quotes.");
        }
        if (node.isRecursive() || ++values > MAX_VALUES) {
            throw fault(line, field + " holds itself, or aliases make the file too large.");
        }
        JsonNode value;
        if (node instanceof MappingNode mapping) {
            value = object(mapping, field + ".");
        } else if (node instanceof SequenceNode sequence) {
            value = array(sequence, field);
        } else {
            value = scalar((ScalarNode) node);
        }
        fields.put(field, new Field(field, line, value));
        return value;
    }

    private ObjectNode object(MappingNode mapping, String prefix) {
        ObjectNode object = NODES.objectNode();
        for (NodeTuple entry : mapping.getValue()) {
            int line = line(entry.getKeyNode());
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                throw fault(line, "A field's name must be text.");
            }
            Field first = fields.get(prefix + key.getValue());
            if (first != null) {
                throw fault(line, first.path() + " is given twice, here and on line " + first.line() + ".");
            }
            object.set(key.getValue(), value(entry.getValueNode(), prefix + key.getValue(), line));
        }
        return object;
    }

    private ArrayNode array(SequenceNode sequence, String field) {
        ArrayNode array = NODES.arrayNode();
        for (Node item : sequence.getValue()) {
            array.add(value(item, field + "[" + array.size() + "]", line(item)));
        }
        return array;
    }

    private static JsonNode scalar(ScalarNode scalar) {
        String text = scalar.getValue();
        if (!scalar.getTag().equals(PLAIN)) {
            return NODES.stringNode(text);
        }
        return switch (text) {
            case "", "~", "null" -> NODES.nullNode();
            case "true", "false" -> NODES.booleanNode(text.equals("true"));
            default ->
                PLAIN_NUMBER.matcher(text).matches() ? NODES.numberNode(new BigDecimal(text)) : NODES.stringNode(text);
        };
    }

    private static int line(Node node) {
        return lineOf(node.getStartMark()).orElse(1);
    }

    /** An unclosed bracket or quote is noticed only lines later, so the message also says where that began. */
    private Mistake fault(MarkedYamlEngineException marked) {
        int line = lineOf(marked.getProblemMark()).orElse(1);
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
