package dev.hindsight.cli.client;

import dev.hindsight.cli.terminal.Failure;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.util.Map;
import java.util.Optional;

/** Where the service is, and the key to it. No message quotes a setting that is wrong, since it may hold a secret. */
public final class Endpoint {

    private static final String DEFAULT_URL = "http://localhost:8080";
    private static final int MAX_PORT = 65_535;

    private final String url;
    private final String key;
    private final Optional<Proxy> proxy;

    public Endpoint(Map<String, String> environment) {
        url = environment.getOrDefault("HINDSIGHT_URL", DEFAULT_URL).strip().replaceAll("/+$", "");
        key = keyIn(environment);
        if (!isServiceUrl(url)) {
            throw new Failure.WrongUsage("HINDSIGHT_URL must be an address such as https://hindsight.example.com or "
                    + DEFAULT_URL + ", with no user, password or query. The key goes in HINDSIGHT_KEY.");
        }
        if (!key.matches("[ -~]*")) {
            throw new Failure.WrongUsage("HINDSIGHT_KEY holds a line break, or another character that no key has.");
        }
        proxy = Proxy.of(URI.create(url), environment);
    }

    /** Masks the key in a message, which may quote it because it was typed as an argument or a proxy repeated it. */
    public static String withoutKey(String message, Map<String, String> environment) {
        String key = keyIn(environment);
        return key.isEmpty() ? message : message.replace(key, "***");
    }

    String url() {
        return url;
    }

    Optional<Proxy> proxy() {
        return proxy;
    }

    HttpRequest.Builder request(Address address) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + address.path() + address.query()));
        proxy.flatMap(Proxy::authorization).ifPresent(value -> request.header("Proxy-Authorization", value));
        return key.isEmpty() ? request : request.header("Authorization", "Bearer " + key);
    }

    static boolean hasHostAndPort(URI url) {
        return url.getHost() != null && url.getPort() <= MAX_PORT;
    }

    private static String keyIn(Map<String, String> environment) {
        return environment.getOrDefault("HINDSIGHT_KEY", "").strip();
    }

    private static boolean isServiceUrl(String url) {
        try {
            return url.matches("(?i)https?://[^@?#]+") && hasHostAndPort(new URI(url));
        } catch (URISyntaxException malformed) {
            return false;
        }
    }
}
