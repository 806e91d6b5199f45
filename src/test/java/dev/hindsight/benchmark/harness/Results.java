package dev.hindsight.benchmark.harness;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** The figures, as Markdown. */
public final class Results {
    private final StringBuilder ratios = new StringBuilder(header("Measure", "Hindsight", "Compared with", "Ratio"));
    private final StringBuilder details = new StringBuilder();

    /** Compares the medians. */
    public void times(String measure, Samples ours, String yardstick, Samples theirs) {
        times(measure, ours.median(), yardstick, theirs.median());
    }

    public void times(String measure, double ours, String yardstick, double theirs) {
        ratio(measure, time(ours), yardstick + ": " + time(theirs), ours / theirs);
    }

    public void ratio(String measure, String ours, String theirs, double ratio) {
        add(String.join(" | ", measure, ours, theirs, figure(ratio)));
    }

    /** A figure that is compared with nothing. */
    public void alone(String measure, String ours, String remark) {
        add(String.join(" | ", measure, ours, remark, ""));
    }

    public void table(List<String> rows, String... columns) {
        details.append('\n').append(header(columns));
        rows.stream().map(Results::line).forEach(line -> {
            details.append(line);
            System.err.print(line);
        });
    }

    private void add(String row) {
        ratios.append(line(row));
        System.err.print(line(row));
    }

    public String markdown() {
        return ratios.toString() + details;
    }

    public static String time(double seconds) {
        return seconds < 0.1 ? figure(seconds * 1000) + " ms" : figure(seconds) + " s";
    }

    public static String megabytes(long bytes) {
        return figure(bytes / 1e6) + " MB";
    }

    public static String figure(double number) {
        return new BigDecimal(number, new MathContext(3)).stripTrailingZeros().toPlainString();
    }

    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    private static String header(String... columns) {
        return line(String.join(" | ", columns)) + "|---".repeat(columns.length) + "|\n";
    }

    private static String line(String cells) {
        return "| " + cells + " |\n";
    }
}
