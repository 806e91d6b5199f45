package dev.hindsight.source.watermark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.source.Origin;
import dev.hindsight.source.Pulled;
import dev.hindsight.testing.Slow;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/**
 * Several writers change a table in transactions that overlap each other and the runs, and that outlast the lookback.
 * Their steps are interleaved by a seed. Some of their clocks are hours fast, and some minutes slow.
 */
@Slow
class RandomWritersTest {

    private static final long SEED = Long.getLong("random.seed", 1);
    private static final int STEPS = 70;
    private static final int RACING_RUNS = 10;
    private static final List<Duration> SKEWS =
            List.of(Duration.ZERO, Duration.ZERO, Duration.ofMinutes(-3), Duration.ZERO);
    private static final int MEMBERS_PER_WRITER = 4;

    /** It has members of its own, so that it never waits for another's locks. */
    private static final class Writer {
        final int number;
        final Connection connection;
        final Set<Integer> inserted = new HashSet<>();

        /** The step whose time and serial number its open transaction writes, or 0 if it has none. */
        int began;

        Writer(int number, Connection connection) throws SQLException {
            this.number = number;
            this.connection = connection;
            connection.setAutoCommit(false);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRES, bigint, false",
        "POSTGRES, bigint, true",
        "POSTGRES, timestamp, false",
        "POSTGRES, timestamp, true",
        "MARIADB, bigint, false",
        "MARIADB, bigint, true",
        "MARIADB, datetime, false",
        "MARIADB, datetime, true"
    })
    void theDimensionEndsAsTheTable(Origin origin, String type, boolean datesRows) throws SQLException {
        boolean isNumber = type.equals("bigint");
        String timeType = origin == Origin.POSTGRES ? "timestamp" : "datetime";
        Pulled cities = Pulled.declare(Pulled.CITIES + (datesRows ? ", 'effectiveColumn': 'changed'" : ""));
        cities.sql(
                origin,
                "create table $t (id int primary key, city varchar(20), serial bigint, changed " + timeType + ")");
        String watermark = isNumber ? "'serial'" + (origin == Origin.MARIADB ? ", 'lookback': 0" : "") : "'changed'";
        cities.source(
                        origin.readerId(),
                        "'table': '$t', 'unknown': 'ignore', 'watermark': {'column': " + watermark + "}")
                .expect(201);

        var random = new Random(SEED);
        List<Writer> writers = new ArrayList<>();
        try {
            for (int number = 0; number < SKEWS.size(); number++) {
                writers.add(new Writer(number, origin.database().connect()));
            }
            for (int step = 1; step <= STEPS; step++) {
                Writer writer = writers.get(random.nextInt(writers.size()));
                int choice = random.nextInt(20);
                if (choice < 3) {
                    JsonNode load = cities.pull();
                    if (choice == 0) {
                        cities.revert(load);
                    }
                } else if (writer.began > 0 && choice < 14 - 3 * writer.number) {
                    writer.connection.commit();
                    writer.began = 0;
                } else if (writer.began == 0 && origin == Origin.POSTGRES && choice < 10) {
                    writer.began = step;
                    execute(writer, "select 1");
                } else {
                    // MariaDB's now() is a statement's, and PostgreSQL's a transaction's.
                    if (writer.began == 0 || origin == Origin.MARIADB) {
                        writer.began = step;
                    }
                    boolean isFast = !isNumber && random.nextInt(8) == 0;
                    write(cities, writer, random.nextInt(MEMBERS_PER_WRITER), "c" + step, isFast);
                }
            }
            for (Writer writer : writers) {
                writer.connection.commit();
            }
        } finally {
            for (Writer writer : writers) {
                writer.connection.close();
            }
        }
        cities.pull();

        assertThat(cities.cities())
                .as("seed %d", SEED)
                .isEqualTo(origin.column(cities.named("select city from $t order by id")));
    }

    /**
     * Here the writers have threads, so that their commits fall anywhere within a run. Each row is written once, so no
     * later change can make up for one that was missed, and there is no lookback.
     */
    @ParameterizedTest
    @CsvSource({"POSTGRES, bigserial", "POSTGRES, timestamptz default now()", "MARIADB, serial"})
    void runsThatRaceWithCommitsMissNoRow(Origin origin, String type) throws Exception {
        Pulled cities = Pulled.declare(Pulled.CITIES);
        cities.sql(origin, "create table $t (id int primary key, city varchar(20), changed " + type + ")");
        cities.source(origin.readerId(), "'table': '$t', 'watermark': {'column': 'changed', 'lookback': 0}")
                .expect(201);

        // Only a lookback covers a number that MariaDB has given out and not yet written, so its inserts take turns.
        var inserting = new Semaphore(origin == Origin.MARIADB ? 1 : SKEWS.size());
        var runs = new AtomicInteger();
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<Future<Void>> writers = IntStream.range(0, SKEWS.size())
                    .mapToObj(
                            number -> threads.submit(() -> insertUntilLastRun(cities, origin, number, inserting, runs)))
                    .toList();
            while (runs.incrementAndGet() <= RACING_RUNS) {
                cities.pull();
            }
            for (Future<Void> writer : writers) {
                writer.get();
            }
        } finally {
            threads.shutdownNow();
        }
        cities.pull();

        assertThat(cities.cities())
                .as("seed %d", SEED)
                .isEqualTo(origin.column(cities.named("select city from $t order by id")));
    }

    /** Most transactions last moments, and one in ten for longer than a run waits for it. */
    private static Void insertUntilLastRun(
            Pulled cities, Origin origin, int number, Semaphore inserting, AtomicInteger runs)
            throws SQLException, InterruptedException {
        var random = new Random(SEED + number);
        try (Connection connection = origin.database().connect()) {
            var writer = new Writer(number, connection);
            for (int id = number; runs.get() <= RACING_RUNS; id += SKEWS.size()) {
                inserting.acquire();
                execute(writer, cities.named("insert into $t (id, city) values (%d, 'c%<d')".formatted(id)));
                inserting.release();
                Thread.sleep(random.nextInt(random.nextInt(10) == 0 ? 1000 : 20));
                connection.commit();
            }
        }
        return null;
    }

    /** A step stands for an hour of a past week, so most transactions outlast the lookback. */
    private static void write(Pulled cities, Writer writer, int member, String city, boolean isFast)
            throws SQLException {
        int id = writer.number * MEMBERS_PER_WRITER + member;
        LocalDateTime changed = isFast
                ? LocalDateTime.now(ZoneOffset.UTC).plusHours(2).withNano(0)
                : LocalDateTime.of(2024, 7, 1, 0, 0).plusHours(writer.began).plus(SKEWS.get(writer.number));
        String sql = writer.inserted.add(id)
                ? "insert into $t (city, serial, changed, id) values ('%s', %d, '%s', %d)"
                : "update $t set city = '%s', serial = %d, changed = '%s' where id = %d";
        execute(writer, cities.named(sql.formatted(city, writer.began, changed, id)));
    }

    private static void execute(Writer writer, String sql) throws SQLException {
        try (Statement statement = writer.connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
