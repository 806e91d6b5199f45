package dev.hindsight.remote;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A table's name and its qualifiers, each spelt as the database's catalog spells it. */
public record TableName(List<String> parts) {

    private static final String PART = "\"(?:[^\"]|\"\")+\"|[\\p{L}\\p{M}\\p{N}_$#][\\p{L}\\p{M}\\p{N}_$# -]*";
    private static final Pattern PARTS = Pattern.compile(PART);
    private static final Pattern WHOLE = Pattern.compile("(?:" + PART + ")(?:\\.(?:" + PART + ")){0,2}");
    private static final int MAX_LENGTH = 400;

    public static TableName parse(String text) {
        return parse("table", text);
    }

    /** A refusal calls the text by the name of its field. */
    public static TableName parse(String field, String text) {
        if (text.length() > MAX_LENGTH || !WHOLE.matcher(text).matches()) {
            throw ErrorCode.INVALID_DEFINITION.problem(field + " is " + Excerpt.quoted(text)
                    + ", and must be a name such as product or sales.product. Put a part that has other signs in"
                    + " double quotes, whatever the database.");
        }
        return new TableName(PARTS.matcher(text)
                .results()
                .map(MatchResult::group)
                .map(part -> part.startsWith("\"")
                        ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
                        : part)
                .toList());
    }

    public String name() {
        return parts.get(parts.size() - 1);
    }

    /** The part that stands this far before the name. */
    public Optional<String> qualifier(int distance) {
        return distance < parts.size() ? Optional.of(parts.get(parts.size() - 1 - distance)) : Optional.empty();
    }

    public String quoted(DatabaseKind kind) {
        return parts.stream().map(kind::quote).collect(Collectors.joining("."));
    }
}
