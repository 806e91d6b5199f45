package dev.hindsight.cli.terminal;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Parts of the service's answers, as people read them. */
public final class Words {

    private Words() {}

    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** An object of counts, as in "2 new, 1 deleted". */
    public static String counts(JsonNode counts) {
        String words = counts.propertyStream()
                .filter(count -> count.getValue().asLong(0) != 0)
                .map(count ->
                        String.format(Locale.ROOT, "%,d %s", count.getValue().asLong(), count.getKey()))
                .collect(Collectors.joining(", "));
        return words.isEmpty() ? "none" : words;
    }

    /** What a load of merges did. Its unmatched rows are among the others. */
    public static String merges(JsonNode report) {
        ObjectNode merges = report.path("merges").deepCopy().asObject();
        long unmatched = merges.remove("unmatched").asLong();
        return "Merges: " + counts(merges) + "."
                + (unmatched == 0 ? "" : " Unmatched: " + count(unmatched, "row") + " with a key that has no version.");
    }

    /** What a load, a revert or a redefinition does to history. */
    public static String effect(JsonNode answer) {
        return "Members: " + counts(answer.path("members")) + ". Versions: " + counts(answer.path("versions")) + ".";
    }

    /** A line for each other dimension that changes with the one that an answer is about. */
    public static List<String> followers(JsonNode answer) {
        return answer.path("followers")
                .valueStream()
                .map(follower -> "  Follower " + text(follower, "dimension") + ": " + effect(follower))
                .toList();
    }

    /** Says what a full file itself lacks and changes, which the counts for the whole history hide if later files undo it. */
    public static String ownChanges(JsonNode report) {
        return "The file itself, against the full load before it: " + counts(report.path("sincePrevious")) + ".";
    }

    /** One fault in one row, as in {@code row 7 (line 8), opened "2023-02-30": Not a date.} */
    public static String rowError(JsonNode error) {
        return "row " + error.path("row")
                + (error.hasNonNull("line") ? " (line " + error.get("line") + ")" : "")
                + (error.hasNonNull("column") ? ", " + text(error, "column") : "")
                + (error.hasNonNull("value") ? " " + error.get("value") : "")
                + ": " + text(error, "message");
    }

    /** A field's value as text, which is empty if the field is null or missing. */
    public static String text(JsonNode object, String field) {
        return object.hasNonNull(field) ? object.get(field).asString("") : "";
    }

    /** The rows as lines, with their cells one below the other. */
    public static List<String> table(List<List<String>> rows) {
        String format = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "%-" + width + "s")
                .collect(Collectors.joining("  "));
        return rows.stream()
                .map(row -> format.formatted(row.toArray()).stripTrailing())
                .toList();
    }
}
