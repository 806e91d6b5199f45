package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Database;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Results;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.Side;
import dev.hindsight.benchmark.harness.TypedTable;
import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What a fact table asks of a dimension, on two sides that hold the same history. */
public record Facts(Bench bench, Dimension dimension, TypedTable typed) {

    static final String STAR = """
            SELECT d.country, d.segment, count(*), sum(f.amount) FROM %s f JOIN %s d ON %s GROUP BY 1, 2 ORDER BY 1, 2
            """;
    private static final String STAR_BY_OVERWRITTEN = """
            SELECT d.last_seen::date, count(*), sum(f.amount) FROM %s f JOIN %s d ON %s GROUP BY 1 ORDER BY 1
            """;
    private static final String BY_KEY = "d.surrogate_key = f.surrogate_key";
    private static final String BY_TIME = "d.id = f.id AND d.valid_from <= f.sold_on AND f.sold_on < d.valid_to";

    public void measure() throws Exception {
        storeKeyed(bench, dimension, "our_facts");
        storeKeyed(bench, typed, "their_facts");
        Bench.requireSame("the facts' versions", found(typed, "their_facts"), found(dimension, "our_facts"));
        lookups();
        joins();
        bench.database().execute("DROP TABLE our_facts, their_facts");
    }

    private void lookups() throws Exception {
        Samples ours = new Samples();
        Samples theirs = new Samples();
        Path facts = bench.workload().facts();
        for (int repeat = 0; repeat < bench.options().repeats(); repeat++) {
            bench.time(theirs, typed, "lookups", () -> typed.lookUp(facts, OutputStream.nullOutputStream()));
            bench.time(ours, dimension, "lookups", () -> dimension.lookUp(facts, OutputStream.nullOutputStream()));
        }
        String measure = Results.count(bench.options().members()) + " fact lookups, CSV in and out";
        bench.results().times(measure, ours, "SQL", theirs);
    }

    private void joins() throws Exception {
        String relation = dimension.relation();
        join("Star join by surrogate key", STAR.formatted("our_facts", relation, BY_KEY), theirs(STAR, BY_KEY));
        join(
                "Star join through `_keys`",
                STAR.formatted("our_facts", relation + "_keys", "d.issued_key = f.surrogate_key"),
                theirs(STAR, BY_KEY));
        join(
                "Star join by business key and time",
                STAR.formatted("our_facts", relation, BY_TIME),
                theirs(STAR, BY_TIME));
        String byOverwritten = STAR_BY_OVERWRITTEN.formatted("our_facts", relation, BY_KEY);
        join("Star join grouped by a Type 1 column", byOverwritten, theirs(STAR_BY_OVERWRITTEN, BY_KEY));
        // How much memory a query may take decides whether it groups by hashing or by sorting.
        bench.database().execute("BEGIN; SET LOCAL work_mem TO DEFAULT");
        join("The same, with the server's own `work_mem`", byOverwritten, theirs(STAR_BY_OVERWRITTEN, BY_KEY));
        bench.database().execute("COMMIT");
    }

    private String theirs(String query, String condition) {
        return query.formatted("their_facts", typed.relation(), condition);
    }

    private void join(String measure, String ourQuery, String theirQuery) throws Exception {
        Database database = bench.database();
        Bench.requireSame(measure, database.rows(theirQuery), database.rows(ourQuery));
        Samples ours = new Samples();
        Samples theirs = new Samples();
        for (int repeat = 0; repeat < bench.options().repeats(); repeat++) {
            theirs.time(() -> database.execute(theirQuery));
            ours.time(() -> database.execute(ourQuery));
        }
        bench.results().times(measure, ours, "typed table", theirs);
    }

    static void storeKeyed(Bench bench, Side side, String table) throws Exception {
        Path keyed = Bench.FOLDER.resolve("keyed.csv");
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(keyed))) {
            side.lookUp(bench.workload().facts(), out);
        }
        bench.database()
                .execute("CREATE TABLE %s (%s, surrogate_key bigint)".formatted(table, TypedTable.FACT_COLUMNS));
        bench.database().copyIn(table, keyed);
        Files.delete(keyed);
        bench.database().settle(List.of(table));
    }

    /** The two sides number their keys differently, so this sums up the versions that the keys stand for. */
    private List<String> found(Side side, String facts) {
        return bench.database().rows("""
                SELECT count(*), sum(hashtextextended(ROW(f.sale, d.id, d.valid_from)::text, 0))
                FROM %s f LEFT JOIN %s d ON %s
                """.formatted(facts, side.relation(), BY_KEY));
    }
}
