package dev.hindsight.testing;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs each request on a thread of its own, since the common pool has too few for requests that wait. */
public final class Concurrently {

    private Concurrently() {}

    public static <T> CompletableFuture<T> meanwhile(Supplier<T> request) {
        return CompletableFuture.supplyAsync(request, task -> new Thread(task).start());
    }

    /** Starts a request for each client, and then waits for their answers. */
    public static <C, T> List<T> atOnce(List<C> clients, Function<C, T> request) {
        List<CompletableFuture<T>> running = clients.stream()
                .map(client -> meanwhile(() -> request.apply(client)))
                .toList();
        return running.stream().map(CompletableFuture::join).toList();
    }

    public static <T> List<T> atOnce(int clients, Supplier<T> request) {
        return atOnce(Collections.nCopies(clients, request), Supplier::get);
    }
}
