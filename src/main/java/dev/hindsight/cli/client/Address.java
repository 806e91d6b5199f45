package dev.hindsight.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import java.util.Map;

/** A path of the service with its query, both encoded. */
public record Address(String path, String query) {

    public static final Address API = new Address("/api/v1", "");
    public static final Address DIMENSIONS = API.resolve("dimensions");

    public Address resolve(Object segment) {
        return new Address(path + "/" + encode(segment), query);
    }

    public Address with(String parameter, Object value) {
        return new Address(path, query + (query.isEmpty() ? "?" : "&") + parameter + "=" + encode(value));
    }

    public Address with(Map<String, List<String>> parameters) {
        Address address = this;
        for (var parameter : parameters.entrySet()) {
            for (String value : parameter.getValue()) {
                address = address.with(parameter.getKey(), value);
            }
        }
        return address;
    }

    private static String encode(Object value) {
        return URLEncoder.encode(value.toString(), UTF_8).replace("+", "%20");
    }
}
