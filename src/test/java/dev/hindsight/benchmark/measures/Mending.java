package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Customers;
import dev.hindsight.benchmark.harness.Database;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Results;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.Service;
import dev.hindsight.benchmark.harness.Workload;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A target keeps a table of facts right, and the manual's hand-written UPDATE does so for an equal table. */
public record Mending(Bench bench) {

    private static final int FACTS_PER_MEMBER = 10;
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);
    private static final String TIMER = "hindsight_target_facts_seconds_sum";

    private static final String TARGET = "hindsight_benchmark.dim_customer";
    private static final String OURS = "hindsight_benchmark.our_sale";
    private static final String THEIRS = "hindsight_benchmark.their_sale";

    private static final String BY_TIME = "d.id = f.id AND d.valid_from <= f.sold_on AND f.sold_on < d.valid_to";

    public void measure() throws Exception {
        try (Dimension dimension = bench.dimension()) {
            bench.prepare(dimension, List.of(bench.workload().full(1)));
            storeFacts(dimension);
            String path = "/" + dimension.name() + "/targets/mart";
            bench.service().call("PUT", path, "application/json", """
                    {"connection": "%s", "table": "%s", "relation": "keys", "facts": [
                      {"table": "%s", "keyColumn": "customer_key", "asOfColumn": "sold_on", "memberColumns": ["id"]}]}
                    """.formatted(Database.CONNECTION, TARGET, OURS));
            try (Service follower = startFollower()) {
                mendDaily(dimension, path, follower);
            }
            checkAll(path);
        }
        bench.database().execute("DROP TABLE " + String.join(", ", OURS, THEIRS, TARGET));
    }

    /**
     * The facts lie in order of their days, which reach past the last load. So each load finds facts that are dated on
     * and after its day. One in a hundred is of a member that is yet to come, if it ever does.
     */
    private void storeFacts(Dimension dimension) {
        Database database = bench.database();
        database.execute("""
                CREATE TABLE %1$s AS
                WITH f AS (
                    SELECT sale, DATE '%3$s' + (sale * %4$d / %5$d)::int AS sold_on, (sale %% 1000) + 0.5 AS amount,
                           CASE WHEN sale %% 100 = 0 THEN %6$d + random %% (%6$d / 20) ELSE random %% %6$d END AS id
                    FROM generate_series(0::bigint, %5$d - 1) sale, abs(hashint8extended(sale, 1) / 2) random)
                SELECT f.*, coalesce(d.surrogate_key, -1) AS customer_key
                FROM f LEFT JOIN %2$s d ON %7$s
                ORDER BY sale
                """.formatted(
                        OURS,
                        dimension.relation(),
                        Extract.dateOf(1),
                        lastDay() + 1,
                        facts(),
                        bench.options().members(),
                        BY_TIME));
        database.execute("CREATE TABLE " + THEIRS + " AS SELECT * FROM " + OURS);
        for (String table : List.of(OURS, THEIRS)) {
            database.execute("CREATE INDEX ON %1$s (customer_key, sold_on); CREATE INDEX ON %1$s (id, sold_on)"
                    .formatted(table));
        }
        database.settle(List.of(OURS, THEIRS));
    }

    /** Only a run that nobody requested keeps to what changed, and the usual instance makes none. */
    private Service startFollower() throws IOException, InterruptedException {
        List<String> options = new ArrayList<>(bench.options().jvmOptions());
        options.add("-Dhindsight.targets.poll-interval=" + POLL_INTERVAL);
        options.add("-Dhindsight.targets.check-interval=7d");
        return new Service("follower", bench.database(), options);
    }

    private void mendDaily(Dimension dimension, String path, Service follower) throws Exception {
        Database database = bench.database();
        var mends = new Samples();
        var runs = new Samples();
        var updates = new Samples();
        Customers source = bench.workload().source();
        JsonNode target = awaitRun(path);
        for (int day = 2; day <= lastDay(); day++) {
            long revision = target.required("revision").longValue();
            source.passDay();
            var extract = new Extract(Workload.scratch(source::writeAll), Extract.Mode.FULL, day);
            database.settle(List.of(TARGET, OURS, THEIRS));

            double spent = follower.metric(TIMER);
            dimension.load(extract);
            Instant loaded = Instant.now();
            target = awaitRun(path);
            double mending = follower.metric(TIMER) - spent;
            mends.add(mending);
            Instant ended = Instant.parse(target.required("checkedAt").asString());
            runs.add(Duration.between(loaded, ended).toNanos() / 1e9);
            database.settle(dimension.tables());
            database.settle(List.of(TARGET, OURS));

            double updating = mendByHand(dimension, revision, updates);
            System.err.printf("  day %d: target %s, SQL %s%n", day, Results.time(mending), Results.time(updating));
            Bench.requireSame("the facts' keys", checksum(THEIRS), checksum(OURS));
        }
        String yardstick = "UPDATE from a ready list of rekeys";
        bench.results()
                .times("Mending " + Results.count(facts()) + " facts after a daily load", mends, yardstick, updates);
        bench.results().times("The whole run, with the dimension's table", runs, yardstick, updates);
    }

    private JsonNode awaitRun(String path) throws IOException, InterruptedException {
        while (true) {
            JsonNode target = bench.service().call("GET", path);
            switch (target.required("status").asString()) {
                case "current" -> {
                    return target;
                }
                case "behind" -> Thread.sleep(POLL_INTERVAL.toMillis());
                default -> throw new IllegalStateException("The target failed: " + target);
            }
        }
    }

    /** Only the UPDATE from the list is timed. The list leaves out facts that had -1, which a target mends too. */
    private double mendByHand(Dimension dimension, long revision, Samples updates) throws Exception {
        Database database = bench.database();
        storeRekeys(dimension, revision);
        double seconds = updates.time(() -> database.execute("""
                UPDATE %s sale SET customer_key = rekey.becomes
                FROM rekey
                WHERE sale.customer_key = rekey.surrogate_key
                  AND sale.sold_on >= rekey."from" AND (rekey."to" IS NULL OR sale.sold_on < rekey."to")
                """.formatted(THEIRS)));
        database.execute("UPDATE %s f SET customer_key = d.surrogate_key FROM %s d WHERE f.customer_key = -1 AND %s"
                .formatted(THEIRS, dimension.relation(), BY_TIME));
        database.execute("DROP TABLE rekey");
        return seconds;
    }

    private void storeRekeys(Dimension dimension, long revision) throws IOException, SQLException {
        Database database = bench.database();
        Path file = Bench.FOLDER.resolve("rekeys.csv");
        try (OutputStream out = Files.newOutputStream(file)) {
            bench.service().download("/" + dimension.name() + "/rekeys?format=csv&sinceRevision=" + revision, out);
        }
        database.execute("CREATE TABLE rekey (surrogate_key bigint, \"from\" date, \"to\" date, becomes bigint)");
        database.copyIn("rekey", file);
        Files.delete(file);
        database.settle(List.of("rekey"));
    }

    private void checkAll(String path) throws Exception {
        Database database = bench.database();
        String join = """
                SELECT count(*) FILTER (WHERE f.customer_key = -1 AND d.surrogate_key IS NOT NULL) AS filled,
                       count(*) FILTER (WHERE f.customer_key NOT IN (-1, coalesce(d.surrogate_key, -1))) AS rekeyed,
                       count(*) FILTER (WHERE d.surrogate_key IS NULL) AS unknown
                FROM %s f LEFT JOIN %s d ON %s AND d.issued_key = d.surrogate_key
                """.formatted(OURS, TARGET, BY_TIME);
        List<String> counts = database.rows(join);
        var runs = new Samples();
        var joins = new Samples();
        for (int repeat = 0; repeat < bench.options().repeats(); repeat++) {
            joins.time(() -> database.execute(join));
            runs.time(() -> {
                JsonNode facts = bench.service().call("POST", path + "/runs").at("/facts/0");
                String ours = facts.get("filled") + " | " + facts.get("rekeyed") + " | " + facts.get("unknown");
                Bench.requireSame("the facts that were filled, rekeyed and unknown", counts, List.of(ours));
            });
        }
        bench.results().times("A run that checks every fact", runs, "join by business key and time", joins);
    }

    private List<String> checksum(String facts) {
        return bench.database().rows("SELECT count(*), sum(hashint8extended(sale, customer_key)) FROM " + facts);
    }

    private long facts() {
        return (long) FACTS_PER_MEMBER * bench.options().members();
    }

    private int lastDay() {
        return 1 + bench.options().repeats();
    }
}
