package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Customers;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Extract.Mode;
import dev.hindsight.benchmark.harness.Results;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.TypedTable;
import dev.hindsight.benchmark.harness.Workload;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** Whether loads slow down, and storage swells, as a year of them piles up. */
public record DailyLoads(Bench bench, Mode mode) {

    /** The figure for the last day is the median of the last few. The second day is timed after it, just as warm. */
    public void measure() throws Exception {
        int days = bench.options().days();
        int repeats = bench.options().repeats();
        Workload workload = bench.workload(bench.options().members() / 10);
        Samples last = new Samples();
        try (Dimension dimension = bench.dimension()) {
            Customers source = workload.source();
            bench.prepare(dimension, List.of(workload.full(1)));
            for (int day = 2; day <= days; day++) {
                Extract extract = next(source, day);
                if (day > days - repeats) {
                    bench.timeLoad(last, dimension, extract);
                } else if (day == days - repeats || day % 30 == 0) {
                    // Autovacuum, which has a whole day between real loads, cannot keep up with these.
                    bench.prepare(dimension, List.of(extract));
                } else {
                    dimension.load(extract);
                }
            }
            Bench.requireSame("the number of versions", source.versions(), bench.versions(dimension));
            if (mode == Mode.FULL) {
                storage(dimension);
            }
        }
        Samples second = new Samples();
        Extract secondDay = next(workload.source(), 2);
        for (int repeat = 0; repeat < repeats; repeat++) {
            try (Dimension dimension = bench.dimension()) {
                bench.prepare(dimension, List.of(workload.full(1)));
                bench.timeLoad(second, dimension, secondDay);
            }
        }
        String measure = "Daily %s load of day %d, %s members"
                .formatted(mode.name().toLowerCase(Locale.ROOT), days, Results.count(workload.members()));
        bench.results().times(measure, last, "day 2", second);
    }

    private Extract next(Customers source, int day) throws IOException {
        if (mode == Mode.FULL) {
            source.passDay();
            return new Extract(Workload.scratch(source::writeAll), mode, day);
        }
        source.passQuietDay();
        return new Extract(Workload.scratch(source::writeChanged), mode, day);
    }

    private void storage(Dimension dimension) {
        try (TypedTable typed = bench.typedTable()) {
            typed.fillFrom(dimension);
            long ours = bench.database().bytes(dimension.tables());
            long theirs = bench.database().bytes(typed.tables());
            bench.results()
                    .ratio(
                            "Storage after " + bench.options().days() + " full loads",
                            Results.megabytes(ours),
                            "typed table: " + Results.megabytes(theirs),
                            (double) ours / theirs);
        }
    }
}
