package dev.hindsight.cli.client;

import dev.hindsight.cli.terminal.Failure;
import dev.hindsight.cli.terminal.Words;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import tools.jackson.databind.JsonNode;

/**
 * Sends a request, and sends it again after a fault that may pass. Only requests that are harmless to repeat come here:
 * a load has an idempotency key, and all others have no further effect the second time.
 */
final class Transport {

    /** Takes a successful answer. An {@link IOException} means that the answer broke off. */
    interface Receiver<T> {
        T receive(HttpResponse<InputStream> answer) throws IOException;
    }

    private static final Set<Integer> PASSING_STATUSES = Set.of(429, 502, 503, 504);
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final long LONGEST_PAUSE_SECONDS = 60;
    private static final int MAX_PROBLEM_BYTES = 4 << 20;

    private final AtomicLong lastActivity = new AtomicLong();
    private final HttpClient http;
    private final Endpoint endpoint;
    private final Patience patience;
    private final Consumer<String> warnings;

    /** The service as messages name it. */
    private final String url;

    Transport(Endpoint endpoint, Patience patience, Consumer<String> warnings) {
        this.http = client(endpoint);
        this.endpoint = endpoint;
        this.patience = patience;
        this.warnings = warnings;
        this.url = endpoint.url()
                + endpoint.proxy()
                        .map(proxy -> " (through the proxy in " + proxy.variable() + ")")
                        .orElse("");
    }

    /** Tells that an upload is getting on, so that it is not cut off. */
    void noteActivity() {
        lastActivity.set(System.nanoTime());
    }

    <T> T send(HttpRequest request, Receiver<T> receiver) {
        long backoff = 1;
        for (int retried = 0; ; retried++) {
            Failure fault;
            long pause = backoff;
            var watchdog = new Watchdog(request, patience.timeout(), lastActivity, this::serviceAnswers);
            try (watchdog) {
                HttpResponse<InputStream> answer = watchdog.send(http);
                try (InputStream body = answer.body()) {
                    if (answer.statusCode() / 100 == 2) {
                        return receiver.receive(answer);
                    }
                    fault = failure(answer, Json.read(body.readNBytes(MAX_PROBLEM_BYTES)));
                }
                if (!PASSING_STATUSES.contains(answer.statusCode())
                        && !(fault instanceof Refusal refusal && refusal.is("in-progress"))) {
                    throw fault;
                }
                pause = Math.max(backoff, retryAfter(answer));
            } catch (SSLHandshakeException untrusted) {
                throw new Failure("No secure connection to " + url + " can be made: " + untrusted.getMessage());
            } catch (IOException broken) {
                fault = watchdog.hasExpired() ? timedOut() : failure(broken);
            } catch (InterruptedException interruption) {
                throw interrupted();
            }
            if (retried >= patience.retries()) {
                throw fault;
            }
            warnings.accept(fault.lines().get(0) + " Trying again in " + Words.count(pause, "second") + ".");
            pause(Duration.ofSeconds(pause));
            backoff = Math.min(backoff * 2, LONGEST_PAUSE_SECONDS);
        }
    }

    Failure notTheService(HttpResponse<?> answer) {
        return new Failure("%s answered with status %s, and not as Hindsight does. Check HINDSIGHT_URL."
                .formatted(url, answer.statusCode()));
    }

    static void pause(Duration duration) {
        try {
            Thread.sleep(duration.toMillis());
        } catch (InterruptedException interruption) {
            throw interrupted();
        }
    }

    /** Asks the service something that needs no database. A gateway's report that the service is down counts as no answer. */
    private boolean serviceAnswers() {
        HttpRequest question = endpoint.request(Address.API.resolve("caller"))
                .timeout(patience.timeout().dividedBy(2))
                .build();
        try {
            HttpResponse<InputStream> answer = http.send(question, HttpResponse.BodyHandlers.ofInputStream());
            answer.body().close();
            return answer.statusCode() < HttpURLConnection.HTTP_BAD_GATEWAY;
        } catch (IOException down) {
            return false;
        } catch (InterruptedException exchangeEnded) {
            Thread.currentThread().interrupt();
            return true;
        }
    }

    private Failure timedOut() {
        return new Failure(
                "Timed out: %s gave no answer for %s (--timeout). The request may have taken effect, and is safe to repeat."
                        .formatted(url, Words.count(patience.timeout().toSeconds(), "second")));
    }

    /** The client follows no redirect, which would hand the key and the rows to whichever host the answer names. */
    private static HttpClient client(Endpoint endpoint) {
        // Java would otherwise withhold the proxy's password from the request that opens a tunnel.
        System.setProperty("jdk.http.auth.tunneling.disabledSchemes", "");
        HttpClient.Builder client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(CONNECT_TIMEOUT);
        endpoint.proxy().ifPresent(proxy -> client.proxy(ProxySelector.of(proxy.address())));
        if (endpoint.url().startsWith("http:")) {
            // The default context reads every trusted certificate, which is much of a command's start. This one is
            // never used.
            try {
                client.sslContext(SSLContext.getInstance("TLS")).sslParameters(new SSLParameters());
            } catch (NoSuchAlgorithmException noTls) {
                throw new IllegalStateException(noTls);
            }
        }
        return client.build();
    }

    private Failure failure(HttpResponse<?> answer, JsonNode body) {
        if (answer.statusCode() == HttpURLConnection.HTTP_PROXY_AUTH) {
            return new Failure("The way to " + url + " needs a user and a password that the proxy knows, as in"
                    + " http://user:password@proxy.example.com:3128.");
        }
        if (answer.statusCode() / 100 == 3) {
            return new Failure(
                    "%s redirects to %s, which is not followed. Set HINDSIGHT_URL to the service's own address."
                            .formatted(
                                    url, answer.headers().firstValue("Location").orElse("another address")));
        }
        return body.has("code") && body.has("detail") ? new Refusal(body) : notTheService(answer);
    }

    private Failure failure(IOException broken) {
        if (broken instanceof ConnectException || broken instanceof HttpConnectTimeoutException) {
            return new Failure("Cannot connect to %s%s. Check HINDSIGHT_URL, and that the service runs."
                    .formatted(url, isUnknownHost(broken) ? ", whose host is unknown" : ""));
        }
        return new Failure(
                "The exchange with %s broke off (%s). The request may have taken effect, and is safe to repeat."
                        .formatted(url, broken.getMessage()));
    }

    private static boolean isUnknownHost(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure instanceof UnresolvedAddressException || (cause != null && isUnknownHost(cause));
    }

    private static long retryAfter(HttpResponse<?> answer) {
        return answer.headers()
                .firstValue("Retry-After")
                .filter(seconds -> seconds.matches("\\d{1,9}"))
                .map(seconds -> Math.min(Long.parseLong(seconds), LONGEST_PAUSE_SECONDS))
                .orElse(0L);
    }

    private static Failure interrupted() {
        Thread.currentThread().interrupt();
        return new Failure("Interrupted.");
    }
}
