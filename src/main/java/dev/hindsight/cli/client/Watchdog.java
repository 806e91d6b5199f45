package dev.hindsight.cli.client;

import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * Ends one exchange if the service gives no sign of life. A long load is as silent as a dead service, so when no byte
 * has moved for half of the timeout, the service has the other half to answer on a second connection.
 */
final class Watchdog implements AutoCloseable {

    /** A read waits for no other work, so its silence means a lost connection even while the service lives. */
    private static final int TIMEOUTS_OF_A_READ = 10;

    private static final int CHECKS_PER_TIMEOUT = 20;

    private final CompletableFuture<HttpTimeoutException> expiry = new CompletableFuture<>();
    private final HttpRequest request;
    private final AtomicLong lastActivity;
    private final Thread thread;

    /** @param lastActivity the {@link System#nanoTime} at which a byte last moved, which an upload sets too */
    Watchdog(HttpRequest request, Duration timeout, AtomicLong lastActivity, BooleanSupplier serviceAnswers) {
        this.request = request;
        this.lastActivity = lastActivity;
        this.thread = new Thread(() -> watch(timeout, serviceAnswers), "watchdog");
        thread.setDaemon(true);
    }

    HttpResponse<InputStream> send(HttpClient http) throws IOException, InterruptedException {
        lastActivity.set(System.nanoTime());
        thread.start();
        CompletableFuture<HttpResponse<InputStream>> answer = http.sendAsync(request, headers -> watchedBody());
        try {
            CompletableFuture.anyOf(answer, expiry).get();
            if (!answer.isDone()) {
                throw expiry.get();
            }
            return answer.get();
        } catch (ExecutionException failed) {
            if (failed.getCause() instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            throw failed.getCause() instanceof IOException broken ? broken : new IOException(failed.getCause());
        } finally {
            answer.cancel(true);
        }
    }

    boolean hasExpired() {
        return expiry.isDone();
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The reader of the body gets the failure.
    private BodySubscriber<InputStream> watchedBody() {
        BodySubscriber<InputStream> body = BodySubscribers.ofInputStream();
        expiry.thenAccept(body::onError);
        return BodySubscribers.mapping(body, content -> new ProxyInputStream(content) {
            @Override
            protected void afterRead(int bytes) {
                lastActivity.set(System.nanoTime());
            }
        });
    }

    private void watch(Duration timeout, BooleanSupplier serviceAnswers) {
        long limit = timeout.toNanos();
        long lastAnswer = System.nanoTime();
        try {
            while (Math.min(since(lastActivity.get()), since(lastAnswer)) < limit) {
                TimeUnit.NANOSECONDS.sleep(limit / CHECKS_PER_TIMEOUT);
                long silence = since(lastActivity.get());
                boolean isLost = request.method().equals("GET") && silence / TIMEOUTS_OF_A_READ >= limit;
                if (!isLost && Math.min(silence, since(lastAnswer)) >= limit / 2 && serviceAnswers.getAsBoolean()) {
                    lastAnswer = System.nanoTime();
                }
            }
            expiry.complete(new HttpTimeoutException("no answer"));
        } catch (InterruptedException closed) {
            // The exchange has ended.
        }
    }

    private static long since(long nanoTime) {
        return System.nanoTime() - nanoTime;
    }
}
