package dev.hindsight.cli.client;

import dev.hindsight.cli.terminal.Failure;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.util.Map;

/** Where the service is, and the key to it. No message quotes a setting that is wrong, since it may hold a secret. */
public final class Endpoint {

    private static final String DEFAULT_URL = "http://localhost:8080";
    private static final int MAX_PORT = 65_535;

    private final String url;
    private final String key;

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
    }

    /** For a message that may quote the key, because it was typed as an argument or a proxy repeated it. */
    public static String withoutKey(String message, Map<String, String> environment) {
        String key = keyIn(environment);
        return key.isEmpty() ? message : message.replace(key, "***");
    }

    String url() {
        return url;
    }

    HttpRequest.Builder request(Address address) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + address.path() + address.query()));
        return key.isEmpty() ? request : request.header("Authorization", "Bearer " + key);
    }

    private static String keyIn(Map<String, String> environment) {
        return environment.getOrDefault("HINDSIGHT_KEY", "").strip();
    }

    private static boolean isServiceUrl(String url) {
        try {
            var uri = new URI(url);
            return url.matches("(?i)https?://[^@?#]+") && uri.getHost() != null && uri.getPort() <= MAX_PORT;
        } catch (URISyntaxException malformed) {
            return false;
        }
    }
}
