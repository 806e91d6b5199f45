package dev.hindsight.input.suggest.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.definition.SystemColumn;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names that a definition accepts, for fields as files have them. */
public final class ColumnNaming {

    private static final int MAX_BYTES = 50;

    private static final Pattern WORD_BREAK = Pattern.compile("[^\\p{L}\\p{M}\\p{Nd}]+|(?<=\\p{Ll})(?=\\p{Lu})");
    private static final List<String> GENERATED =
            Stream.of(SystemColumn.values()).map(SystemColumn::defaultName).toList();

    public record Name(String name, List<String> aliases) {}

    private ColumnNaming() {}

    /** Of fields that differ only in case or punctuation, the first gets the name, and the others get no alias. */
    public static List<Name> of(List<String> fields) {
        Set<String> reserved = new HashSet<>();
        GENERATED.forEach(name -> reserved.add(FieldNames.normalize(name)));
        Set<String> taken = new HashSet<>();
        for (String field : fields) {
            taken.add(FieldNames.normalize(field));
            Stream.of("previous", "current").forEach(prefix -> reserved.add(prefix + FieldNames.normalize(field)));
        }
        taken.addAll(reserved);

        Set<String> matched = new HashSet<>();
        var columns = new ArrayList<Name>();
        for (String field : fields) {
            String own = FieldNames.normalize(field);
            boolean matchable = matched.add(own);
            String name = spelled(reserved.contains(own) ? "source " + field : field);
            boolean matches = matchable && FieldNames.normalize(name).equals(own);
            boolean needsAlias = matchable && !matches;
            columns.add(new Name(matches ? name : unused(name, taken), needsAlias ? List.of(field) : List.of()));
        }
        return columns;
    }

    static String spelled(String field) {
        String words = WORD_BREAK
                .matcher(Normalizer.normalize(field, Normalizer.Form.NFC))
                .replaceAll(" ")
                .strip();
        String name = words.replace(' ', '_').toLowerCase(Locale.ROOT);

        return cut(Character.isLetter(name.codePointAt(0)) ? name : "column_" + name, MAX_BYTES);
    }

    private static String unused(String name, Set<String> taken) {
        String candidate = name;
        for (int n = 2; !taken.add(FieldNames.normalize(candidate)); n++) {
            String suffix = "_" + n;
            candidate = cut(name, MAX_BYTES - suffix.length()) + suffix;
        }
        return candidate;
    }

    private static String cut(String name, int bytes) {
        int end = name.offsetByCodePoints(0, Math.min(name.codePointCount(0, name.length()), bytes));
        while (name.substring(0, end).getBytes(UTF_8).length > bytes || name.charAt(end - 1) == '_') {
            end = name.offsetByCodePoints(end, -1);
        }
        return name.substring(0, end);
    }
}
