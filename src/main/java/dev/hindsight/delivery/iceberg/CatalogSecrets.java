package dev.hindsight.delivery.iceberg;

import dev.hindsight.remote.ConnectionSettings;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.rest.responses.OAuthTokenResponse;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;

/** The secrets that a catalog or its storage could quote in a refusal: those that are configured, and the latest that it handed out. */
final class CatalogSecrets {

    private static final Pattern SECRET_PROPERTY =
            Pattern.compile("(?i)token$|credential$|secret|password|key|^header\\.(?!x-iceberg)");

    /** A catalog may hand out new ones with each answer, and a run uses only the latest. */
    private static final int KEPT_PER_PROPERTY = 8;

    private static final Pattern AUTHORIZATION = Pattern.compile("\\b(Bearer|Basic) [\\w.~+/=-]{16,}");

    private final Map<String, Set<String>> byProperty = new HashMap<>();

    /** Notes a client's own secrets, and from now on those in its answers. */
    RESTClient watch(RESTClient client, Map<String, String> properties) {
        note(properties);
        return ProxyFactory.getProxy(RESTClient.class, (MethodInterceptor) call -> {
            Object result = AopUtils.invokeJoinpointUsingReflection(client, call.getMethod(), call.getArguments());
            if (result instanceof OAuthTokenResponse issued) {
                note(Map.of("issued token", issued.token()));
            } else if (result instanceof LoadTableResponse table) {
                note(table.config());
                table.credentials().forEach(credential -> note(credential.config()));
            }
            return result instanceof RESTClient withLogin ? watch(withLogin, Map.of()) : result;
        });
    }

    synchronized String hideIn(String message) {
        Stream<String> secrets = byProperty.values().stream()
                .flatMap(Set::stream)
                // A credential is a client's id and its secret, and a header may have a scheme before a token.
                .flatMap(secret -> Stream.of(secret, secret.replaceFirst("^[^: ]*[: ]", "")))
                .flatMap(secret -> Stream.of(secret, URLEncoder.encode(secret, StandardCharsets.UTF_8)));
        return AUTHORIZATION
                .matcher(ConnectionSettings.hide(secrets, message))
                .replaceAll("$1 " + ConnectionSettings.HIDDEN);
    }

    private synchronized void note(Map<String, String> properties) {
        properties.forEach((name, value) -> {
            if (SECRET_PROPERTY.matcher(name).find()) {
                Set<String> kept = byProperty.computeIfAbsent(name, any -> new LinkedHashSet<>());
                kept.add(value);
                if (kept.size() > KEPT_PER_PROPERTY) {
                    kept.remove(kept.iterator().next());
                }
            }
        });
    }
}
