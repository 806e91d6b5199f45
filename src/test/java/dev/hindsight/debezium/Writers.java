package dev.hindsight.debezium;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Several sessions that change the same few rows, so that they wait for each other's locks and commit in another order
 * than they wrote. A row has its samples if its edit is even, and nulls if it is odd.
 */
final class Writers implements AutoCloseable {

    private static final int SESSIONS = 4;
    private static final int KEYS = 24;

    private final SourceDatabase source;
    private final ExecutorService threads = Executors.newFixedThreadPool(SESSIONS);
    private final List<Future<?>> sessions = new ArrayList<>();
    private final AtomicLong edits = new AtomicLong();
    private final AtomicInteger commits = new AtomicInteger();
    private volatile boolean stopping;

    Writers(SourceDatabase source, long seed) {
        this.source = source;
        for (int i = 0; i < SESSIONS; i++) {
            var random = new Random(seed + i);
            sessions.add(threads.submit(() -> {
                write(random);
                return null;
            }));
        }
    }

    void awaitCommits(int more) {
        int goal = commits.get() + more;
        await().until(() -> commits.get() >= goal || sessions.stream().anyMatch(Future::isDone));
    }

    private void write(Random random) throws SQLException {
        try (Connection connection = source.login().connect();
                Statement sql = connection.createStatement()) {
            connection.setAutoCommit(false);
            while (!stopping) {
                try {
                    String table =
                            source.tables().get(random.nextInt(source.tables().size()));
                    int id = random.nextInt(KEYS);
                    for (int left = 1 + random.nextInt(3); left > 0; left--) {
                        sql.execute(change(table, id, random));
                        LockSupport.parkNanos(MILLISECONDS.toNanos(random.nextInt(60)));
                        id = random.nextBoolean() ? id : random.nextInt(KEYS);
                    }
                    connection.commit();
                    commits.incrementAndGet();
                } catch (SQLException failure) {
                    boolean keyTakenOrDeadlock =
                            String.valueOf(failure.getSQLState()).matches("(23|40).*");
                    if (!keyTakenOrDeadlock) {
                        throw failure;
                    }
                    connection.rollback();
                }
            }
        }
    }

    private String change(String table, int id, Random random) {
        long edit = edits.incrementAndGet();
        String essay = "repeat('" + edit + " and so on ', 250)";
        String update = "UPDATE " + table + " SET edit = " + edit + ", "
                + source.samples().stream()
                        .map(sample -> sample.name() + " = " + literal(sample, edit))
                        .collect(joining(", "));
        return switch (random.nextInt(8)) {
            case 0, 1, 2 ->
                "INSERT INTO " + table + " VALUES (" + id + ", " + edit + ", " + essay + ", "
                        + source.samples().stream()
                                .map(sample -> literal(sample, edit))
                                .collect(joining(", "))
                        + ")";
            case 3 -> "DELETE FROM " + table + " WHERE id = " + id;
            case 4 -> update + " WHERE id BETWEEN " + id + " AND " + (id + 3);
            case 5 -> update + ", essay = " + essay + " WHERE id = " + id;
            // Where the log lacks whole rows, a new key without its large values is refused.
            case 6 ->
                update + ", id = " + random.nextInt(KEYS) + (source.logsWholeRows(table) ? "" : ", essay = " + essay)
                        + " WHERE id = " + id;
            default -> update + " WHERE id = " + id;
        };
    }

    private static String literal(Sample sample, long edit) {
        return edit % 2 == 0 ? sample.literal() : "NULL";
    }

    /** Lets each session finish its transaction, and fails if any has. */
    @Override
    public void close() throws ExecutionException {
        stopping = true;
        threads.shutdown();
        try {
            for (Future<?> session : sessions) {
                session.get();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
