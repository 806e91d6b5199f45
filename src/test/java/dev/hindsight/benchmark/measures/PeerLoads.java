package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.DuckDb;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.TypedTable;
import dev.hindsight.benchmark.harness.Workload;
import java.io.IOException;
import java.sql.SQLException;

/**
 * First, daily and incremental loads, against hand-written SQL, DuckDB and a bare COPY. The daily loads are those of
 * days in a row, so that work which falls only on some days shows.
 */
public record PeerLoads(Bench bench) {

    private record Timings(Samples ours, Samples sql, Samples duck, Samples copy) {
        Timings() {
            this(new Samples(), new Samples(), new Samples(), new Samples());
        }
    }

    /** Three histories that take the same loads in turn. */
    private record Peers(Bench bench, Dimension dimension, TypedTable typed, DuckDb duck) implements AutoCloseable {
        Peers(Bench bench) throws IOException, SQLException {
            this(bench, bench.dimension(), bench.typedTable(), new DuckDb());
        }

        void load(Timings timings, Extract extract) throws Exception {
            bench.timeLoad(timings.duck(), duck, extract);
            bench.timeLoad(timings.sql(), typed, extract);
            bench.timeLoad(timings.ours(), dimension, extract);
        }

        void requireSameHistory() throws IOException, SQLException {
            String history = bench.history(typed);
            Bench.requireSame("the history", history, bench.history(dimension));
            Bench.requireSame("DuckDB's history", history, bench.history(duck));
        }

        @Override
        public void close() throws IOException, SQLException {
            dimension.close();
            typed.close();
            duck.close();
        }
    }

    public void measure() throws Exception {
        Workload workload = bench.workload();
        var first = new Timings();
        for (int repeat = 1; repeat < bench.options().repeats(); repeat++) {
            try (var peers = new Peers(bench)) {
                peers.load(first, workload.full(1));
            }
        }
        // The last of the first loads is the start of the days that follow.
        try (var peers = new Peers(bench)) {
            peers.load(first, workload.full(1));
            report("First full load", first);
            dailyLoads(peers, workload);
            incrementalLoads(peers, workload);
            peers.requireSameHistory();
            if (bench.database().isCitus()) {
                reportShards(peers.dimension());
            }
        }
        try (var peers = new Peers(bench)) {
            peers.load(new Timings(), workload.inOtherOrder().full(1));
            dailyLoads(peers, workload.inOtherOrder());
            peers.requireSameHistory();
        }
    }

    private void dailyLoads(Peers peers, Workload workload) throws Exception {
        var daily = new Timings();
        for (int day = 2; day <= lastFullDay(); day++) {
            Extract extract = workload.full(day);
            bench.time(
                    daily.copy(),
                    peers.typed(),
                    "bare COPY",
                    () -> peers.typed().onlyCopy(extract));
            peers.load(daily, extract);
        }
        bench.results()
                .times("Daily full load, 3% different, " + workload.order(), daily.ours(), "bare COPY", daily.copy());
        report("The same", daily);
        bench.results()
                .times(
                        "The slowest of those days",
                        daily.ours().slowest(),
                        "bare COPY",
                        daily.copy().median());
    }

    private void incrementalLoads(Peers peers, Workload workload) throws Exception {
        var incremental = new Timings();
        for (int repeat = 1; repeat <= bench.options().repeats(); repeat++) {
            peers.load(incremental, workload.incremental(lastFullDay(), lastFullDay() + repeat));
        }
        report("Incremental load of 1%", incremental);
    }

    private int lastFullDay() {
        return 1 + bench.options().repeats();
    }

    private void report(String measure, Timings timings) {
        bench.results().times(measure, timings.ours(), "SQL", timings.sql());
        bench.results().times("The same", timings.ours(), "DuckDB", timings.duck());
    }

    private void reportShards(Dimension dimension) {
        bench.results()
                .table(
                        dimension.rowsPerShard(),
                        "Table",
                        "Worker",
                        "Shards",
                        "Rows",
                        "Smallest shard",
                        "Largest shard");
    }
}
