package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Customers;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Results;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.Workload;
import java.util.List;

/** A year of full loads in which the one Type 1 column changes for every member every day, on top of the usual 3%. */
public record OverwrittenYear(Bench bench) {

    private static final int EARLY_DAY = 20;

    public void measure() throws Exception {
        int days = bench.options().days();
        int repeats = bench.options().repeats();
        // A year that --days has cut short has its early day sooner.
        int earlyDay = Math.min(EARLY_DAY, days / 2);
        int firstEarlyDay = Math.max(2, earlyDay - repeats / 2);
        Workload workload = bench.workload(Math.max(200, bench.options().members() / 50));
        Customers source = workload.source();
        var early = new Samples();
        var late = new Samples();
        long[] bytesAfterDay = new long[days + 1];
        long changes = 0;
        try (Dimension dimension = bench.dimension("\"grain\": \"day\"", List.of("last_seen"))) {
            bench.prepare(dimension, List.of(workload.full(1)));
            bytesAfterDay[1] = bench.database().bytes(dimension.tables());
            for (int day = 2; day <= days; day++) {
                changes += source.passDayOnWhichAllVisit();
                var extract = new Extract(Workload.scratch(source::writeAll), Extract.Mode.FULL, day);
                if (day > days - repeats) {
                    bench.timeLoad(late, dimension, extract);
                } else if (day >= firstEarlyDay && day < firstEarlyDay + repeats) {
                    bench.timeLoad(early, dimension, extract);
                } else if (day == firstEarlyDay - 1 || day == days - repeats || day % 30 == 0) {
                    bench.timeLoad(new Samples(), dimension, extract);
                } else {
                    dimension.load(extract);
                    // Autovacuum has a whole day between real loads.
                    bench.database().execute("VACUUM " + String.join(", ", dimension.tables()));
                }
                bytesAfterDay[day] = bench.database().bytes(dimension.tables());
            }
            Bench.requireSame("the number of versions", source.versions(), bench.versions(dimension));
            bench.requireOverwritten(dimension, Workload.scratch(source::writeAll));
        }
        String measure = "Day %d of a Type 1 column that changes daily for all of %s members"
                .formatted(days, Results.count(workload.members()));
        bench.results().times(measure, late, "day " + earlyDay, early);
        reportStorage(bytesAfterDay, changes);
    }

    /** The first day's load belongs to neither half. */
    private void reportStorage(long[] bytesAfterDay, long changes) {
        int days = bytesAfterDay.length - 1;
        int half = (days - 1) / 2;
        long firstHalf = bytesAfterDay[1 + half] - bytesAfterDay[1];
        long secondHalf = bytesAfterDay[days] - bytesAfterDay[days - half];
        bench.results()
                .ratio(
                        "Storage added in the second half of those days",
                        Results.megabytes(secondHalf),
                        "the first half: " + Results.megabytes(firstHalf),
                        (double) secondHalf / firstHalf);
        bench.results()
                .alone(
                        "Storage added for each of their " + Results.count(changes) + " changes",
                        Results.count((bytesAfterDay[days] - bytesAfterDay[1]) / changes) + " bytes",
                        "");
    }
}
