package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Customers;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.Workload;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One region's daily full load among a hundred regions, against the same in a dimension of its own. */
public record Feeds(Bench bench) {

    private static final int FEEDS = 100;
    private static final int TIMED_FEED = FEEDS / 2;
    /** Each load is short, so a repeat is several days. */
    private static final int DAYS_PER_REPEAT = 7;

    public void measure() throws Exception {
        int members = bench.options().members() / FEEDS;
        String feeds = IntStream.range(0, FEEDS)
                .mapToObj(feed -> "{\"name\": \"r" + feed + "\"}")
                .collect(Collectors.joining(", "));
        Customers source = bench.workload(members).source();
        var amongOthers = new Samples();
        var alone = new Samples();
        try (Dimension shared = bench.dimension("\"grain\": \"day\", \"feeds\": [" + feeds + "]");
                Dimension own = bench.dimension()) {
            own.load(parameters(1), extract(source, TIMED_FEED));
            for (int feed = 0; feed < FEEDS; feed++) {
                shared.load(parameters(1) + "&feed=r" + feed, extract(source, feed));
            }
            bench.database().settle(shared.tables());
            for (int day = 2; day < 2 + DAYS_PER_REPEAT * bench.options().repeats(); day++) {
                source.passDay();
                String parameters = parameters(day);
                Path file = extract(source, TIMED_FEED);
                bench.time(alone, own, "day " + day, () -> own.load(parameters, file));
                bench.time(
                        amongOthers,
                        shared,
                        "day " + day,
                        () -> shared.load(parameters + "&feed=r" + TIMED_FEED, file));
            }
            Bench.requireSame("the versions", bench.versions(own) + (FEEDS - 1L) * members, bench.versions(shared));
        }
        bench.results().times("A daily full load of one of 100 feeds", amongOthers, "on its own", alone);
    }

    private static String parameters(int day) {
        return "mode=full&effectiveAt=" + Extract.dateOf(day);
    }

    /** Each id ends in its feed's number, so that the feeds' members are mixed in the tables. */
    private static Path extract(Customers source, int feed) throws IOException {
        var rows = new StringWriter();
        source.writeAll(rows);
        return Workload.scratch(out -> out.write(Pattern.compile("(?m)^\\d+")
                .matcher(rows.toString())
                .replaceAll(id -> id.group() + "%02d".formatted(feed))));
    }
}
