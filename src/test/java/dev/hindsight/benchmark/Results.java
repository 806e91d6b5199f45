package dev.hindsight.benchmark;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** The figures, as Markdown. */
final class Results {
    private final StringBuilder ratios =
            new StringBuilder(header("Measure", "Hindsight", "Compared with", "Ratio", "Goal"));
    private final StringBuilder details = new StringBuilder();

    void times(String measure, Samples ours, String yardstick, Samples theirs, double atMost) {
        double ratio = ours.median() / theirs.median();
        ratio(measure, time(ours.median()), yardstick + ": " + time(theirs.median()), ratio, atMost);
    }

    void ratio(String measure, String ours, String theirs, double ratio, double atMost) {
        String goal = "at most " + figure(atMost) + (ratio > atMost ? ", **missed**" : "");
        add(String.join(" | ", measure, ours, theirs, figure(ratio), goal));
    }

    /** A comparison that has no goal of its own. */
    void aside(String measure, Samples ours, String yardstick, Samples theirs) {
        String ratio = figure(ours.median() / theirs.median());
        add(String.join(" | ", measure, time(ours.median()), yardstick + ": " + time(theirs.median()), ratio, ""));
    }

    void table(List<String> rows, String... columns) {
        details.append('\n').append(header(columns));
        rows.forEach(row -> details.append(line(row)));
    }

    private void add(String row) {
        ratios.append(line(row));
        System.err.print(line(row));
    }

    String markdown() {
        return ratios.toString() + details;
    }

    static String time(double seconds) {
        return seconds < 0.1 ? figure(seconds * 1000) + " ms" : figure(seconds) + " s";
    }

    static String figure(double number) {
        return new BigDecimal(number, new MathContext(3)).stripTrailingZeros().toPlainString();
    }

    static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    private static String header(String... columns) {
        return line(String.join(" | ", columns)) + "|---".repeat(columns.length) + "|\n";
    }

    private static String line(String cells) {
        return "| " + cells + " |\n";
    }
}
