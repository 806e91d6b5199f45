package dev.hindsight.delivery;

import dev.hindsight.platform.Threads;
import dev.hindsight.testing.AtExit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Passes connections on to a test's database, and can break them as an outage or a kill would. */
final class Relay {

    private static final Pattern ADDRESS = Pattern.compile("//([^/:]+):(\\d+)/");

    private final ExecutorService threads = Threads.daemonPool("relay");
    private final AtomicLong sendsLeft = new AtomicLong(Long.MAX_VALUE);
    private final String url;

    Relay(String databaseUrl) {
        MatchResult address = ADDRESS.matcher(databaseUrl).results().findFirst().orElseThrow();
        try {
            var listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
            AtExit.run(listener);
            url = databaseUrl.replace(address.group(), "//127.0.0.1:" + listener.getLocalPort() + "/");
            threads.execute(() -> accept(listener, address.group(1), Integer.parseInt(address.group(2))));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    String url() {
        return url;
    }

    /** Lets so many more messages reach the database, and then no answer come back. */
    void breakAfter(long sends) {
        sendsLeft.set(sends);
    }

    void mend() {
        sendsLeft.set(Long.MAX_VALUE);
    }

    private void accept(ServerSocket listener, String host, int port) {
        try {
            while (true) {
                Socket client = listener.accept();
                var server = new Socket(host, port);
                client.setTcpNoDelay(true);
                server.setTcpNoDelay(true);
                threads.execute(() -> pass(client, server, () -> sendsLeft.getAndDecrement() > 0));
                threads.execute(() -> pass(server, client, () -> sendsLeft.get() > 0));
            }
        } catch (IOException closed) {
            // The test run is over.
        }
    }

    private static void pass(Socket from, Socket to, BooleanSupplier allowed) {
        byte[] buffer = new byte[1 << 16];
        try (from;
                to) {
            for (int count; (count = from.getInputStream().read(buffer)) > 0 && allowed.getAsBoolean(); ) {
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException broken) {
            // Closing both sockets passes that on.
        }
    }
}
