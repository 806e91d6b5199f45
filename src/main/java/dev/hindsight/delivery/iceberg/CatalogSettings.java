package dev.hindsight.delivery.iceberg;

import dev.hindsight.remote.ConnectionSettings;
import dev.hindsight.remote.TargetTimeouts;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.aws.AwsClientProperties;
import org.apache.iceberg.aws.AwsProperties;
import org.apache.iceberg.aws.HttpClientProperties;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.auth.AuthProperties;
import org.apache.iceberg.rest.auth.OAuth2Properties;
import org.springframework.util.ReflectionUtils;

/** Turns a connection's settings into the properties of a REST catalog. */
final class CatalogSettings {

    private static final String HEADER = "header.";
    private static final String DELEGATION = HEADER + "X-Iceberg-Access-Delegation";
    private static final String CONNECT_TIMEOUT = "rest.client.connection-timeout-ms";
    private static final String SOCKET_TIMEOUT = "rest.client.socket-timeout-ms";
    private static final String MAX_RETRIES = "rest.client.max-retries";

    /** An environment variable cannot tell a dot from a dash, so the library's names are found by their letters and digits. */
    private static final Map<String, String> NAMES = Stream.concat(
                    Stream.of(DELEGATION, CONNECT_TIMEOUT, SOCKET_TIMEOUT, MAX_RETRIES),
                    Stream.of(
                                    CatalogProperties.class,
                                    RESTCatalogProperties.class,
                                    AuthProperties.class,
                                    OAuth2Properties.class,
                                    AwsProperties.class,
                                    AwsClientProperties.class,
                                    HttpClientProperties.class,
                                    S3FileIOProperties.class)
                            .flatMap(holder -> Stream.of(holder.getFields()))
                            .filter(field -> field.getType() == String.class)
                            .map(field -> String.valueOf(ReflectionUtils.getField(field, null))))
            .collect(Collectors.toMap(CatalogSettings::lettersOf, name -> name, (first, second) -> first));

    private CatalogSettings() {}

    static Map<String, String> of(String url, ConnectionSettings settings, TargetTimeouts timeouts) {
        Map<String, String> properties = new HashMap<>();
        settings.properties().forEach((name, value) -> properties.put(spelled(name), value));
        properties.put(CatalogProperties.URI, url);
        if (settings.password() != null) {
            properties.putIfAbsent(
                    OAuth2Properties.CREDENTIAL,
                    (settings.username() == null ? "" : settings.username() + ":") + settings.password());
        }
        if (properties.containsKey(OAuth2Properties.CREDENTIAL)) {
            // Every OAuth server gives a new token for the credential, and few exchange an old one.
            properties.putIfAbsent(OAuth2Properties.TOKEN_EXCHANGE_ENABLED, "false");
        }
        if (!properties.containsKey(S3FileIOProperties.ACCESS_KEY_ID)) {
            properties.putIfAbsent(DELEGATION, "vended-credentials");
        }
        properties.values().removeIf(String::isEmpty);
        String connect = Long.toString(timeouts.connectTimeout().toMillis());
        String stall = Long.toString(timeouts.stallTimeout().toMillis());
        Map.of(
                        CONNECT_TIMEOUT,
                        connect,
                        SOCKET_TIMEOUT,
                        stall,
                        HttpClientProperties.URLCONNECTION_CONNECTION_TIMEOUT_MS,
                        connect,
                        HttpClientProperties.URLCONNECTION_SOCKET_TIMEOUT_MS,
                        stall,
                        // A run that fails is tried again as a whole.
                        MAX_RETRIES,
                        "1",
                        // A remembered table would keep credentials that have run out.
                        RESTCatalogProperties.TABLE_CACHE_MAX_ENTRIES,
                        "0")
                .forEach(properties::putIfAbsent);
        return properties;
    }

    private static String spelled(String name) {
        String unlisted = name.startsWith(HEADER)
                ? HEADER + name.substring(HEADER.length()).replace('.', '-')
                : name;
        return NAMES.getOrDefault(lettersOf(name), unlisted);
    }

    private static String lettersOf(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }
}
