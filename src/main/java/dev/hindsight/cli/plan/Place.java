package dev.hindsight.cli.plan;

import dev.hindsight.cli.client.Refusal;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A field of a YAML file, to which a fault can be pinned.
 *
 * @param fields all fields of the file, by their paths
 * @param path this field's path, which is empty for the whole file
 */
record Place(Path file, Map<String, YamlFile.Field> fields, String path) {

    private static final Set<String> FAULTS_OF_A_FILE =
            Set.of("invalid-definition", "incompatible-definition", "invalid-parameter", "limit-exceeded");

    private static final Pattern FIELD_PATH = Pattern.compile("[\\p{L}\\w]+(?:\\[\\d+]|\\.[\\p{L}\\w]+)*");
    private static final Pattern NAME =
            Pattern.compile("(?<!\\w)'([^']+)'|\\b(?:[Cc]olumn|feed|name) (?!name )([\\p{L}\\w-]+)");

    Place field(String name) {
        return new Place(file, fields, path.isEmpty() ? name : path + "." + name);
    }

    Place item(int index) {
        return new Place(file, fields, path + "[" + index + "]");
    }

    Mistake fault(String message) {
        return nearest()
                .map(field -> new Mistake(file, field.line(), message))
                .orElseGet(() -> new Mistake(file, message));
    }

    /** Makes a request that sends what stands here, and pins a refusal to the line that it speaks of. */
    <T> T blamedFor(Supplier<T> request) {
        try {
            return request.get();
        } catch (Refusal refusal) {
            if (FAULTS_OF_A_FILE.stream().noneMatch(refusal::is)) {
                throw refusal;
            }
            String detail = refusal.detail();
            Place field = leadingField(detail).orElse(this);
            throw field.namedValue(detail).orElse(field).fault(detail);
        }
    }

    /** Most refusals start with their field, as in "columns[2].type is ...". */
    private Optional<Place> leadingField(String detail) {
        return FIELD_PATH
                .matcher(detail)
                .results()
                .limit(1)
                .map(found -> field(found.group()))
                .filter(place -> place.nearest()
                        .filter(field -> field.path().length() > path.length())
                        .isPresent())
                .findFirst();
    }

    /** A refusal may also quote a value that stands here, or name a column or a feed. */
    private Optional<Place> namedValue(String detail) {
        return NAME.matcher(detail)
                .results()
                .map(found -> found.group(found.group(1) == null ? 2 : 1))
                .flatMap(name -> Stream.concat(holding(name).filter(at -> at.endsWith(".name")), holding(name)))
                .map(at -> new Place(file, fields, at))
                .findFirst();
    }

    private Stream<String> holding(String text) {
        return fields.values().stream()
                .filter(field -> field.path().startsWith(path)
                        && text.equals(field.value().stringValue("")))
                .map(YamlFile.Field::path);
    }

    /** This field or, if the file lacks it, the one that should hold it. */
    private Optional<YamlFile.Field> nearest() {
        int parentEnd = Math.max(path.lastIndexOf('.'), path.lastIndexOf('['));
        return Optional.ofNullable(fields.get(path))
                .or(() -> parentEnd < 0
                        ? Optional.empty()
                        : new Place(file, fields, path.substring(0, parentEnd)).nearest());
    }
}
