package dev.hindsight.platform;

import java.sql.Connection;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Endpoints that really run out of memory. Only a service that is started with {@code heap-probe} has them. */
@RestController
@RequestMapping("/api/heap")
@ConditionalOnProperty("heap-probe")
class HeapProbe {

    private final JdbcTemplate jdbc;
    private final TransactionTemplate transactions;
    private final AtomicLong scheduledRuns = new AtomicLong();
    private final AtomicLong repeatedRuns = new AtomicLong();

    @SuppressWarnings("UnusedVariable") // It keeps the heap full.
    private volatile Object @Nullable [] ballast;

    HeapProbe(JdbcTemplate jdbc, TransactionTemplate transactions) {
        this.jdbc = jdbc;
        this.transactions = transactions;
        Threads.repeat("probe", Duration.ofMillis(50), () -> countOrRunOut(repeatedRuns));
    }

    @Scheduled(fixedDelay = 50)
    void scheduled() {
        countOrRunOut(scheduledRuns);
    }

    @GetMapping("/periodic-runs")
    long periodicRuns() {
        return Math.min(scheduledRuns.get(), repeatedRuns.get());
    }

    @GetMapping("/array")
    int array() {
        return tooLarge().length;
    }

    @GetMapping("/future")
    int future() {
        return CompletableFuture.supplyAsync(this::array).join();
    }

    @GetMapping("/result")
    int result() {
        return jdbc.queryForList("select repeat(repeat('x', 1000), ?)", (int)
                        (Runtime.getRuntime().maxMemory() / 1000))
                .size();
    }

    @GetMapping("/failed-rollback")
    int failedRollback() {
        return transactions.execute(status -> {
            jdbc.execute((Connection pooled) -> {
                pooled.unwrap(Connection.class).close();
                return pooled;
            });
            return array();
        });
    }

    /** Keeps the heap full to the last byte for a while, so that any thread that wakes up runs out. */
    @GetMapping("/fill")
    void fill() throws InterruptedException {
        Thread.sleep(1);
        try {
            for (int size = 1 << 20; size > 0; size /= 32) {
                try {
                    while (true) {
                        Object[] more = new Object[size];
                        more[0] = ballast;
                        ballast = more;
                    }
                } catch (OutOfMemoryError full) {
                    // A smaller piece may still fit.
                }
            }
            Thread.sleep(3000);
        } finally {
            ballast = null;
        }
    }

    private static void countOrRunOut(AtomicLong runs) {
        if (runs.incrementAndGet() == 1) {
            runs.addAndGet(tooLarge().length);
        }
    }

    private static long[] tooLarge() {
        return new long[(int) (Runtime.getRuntime().maxMemory() / Long.BYTES)];
    }
}
