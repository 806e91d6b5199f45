package dev.hindsight.remote;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.StringUtils;

/**
 * One connection's settings.
 *
 * @param url as secret as the password, since it can hold one
 * @param writable whether targets may write to it
 * @param properties Iceberg's own, for a catalog
 */
public record ConnectionSettings(
        @DefaultValue("") String url,
        @Nullable String username,
        @Nullable String password,
        @DefaultValue("false") boolean writable,
        @DefaultValue Map<String, String> properties) {

    public static final String ICEBERG = "iceberg:";
    public static final String HIDDEN = "***";

    private static final int MAX_MESSAGE = 1000;

    /** Drivers differ in where a parameter's value ends, so the text up to each possible end counts as a secret. */
    private static final List<Pattern> SECRET_PARAMETERS = Stream.of("([^&]+)", "([^;]+)", "\\{(.+?)}(?:;|$)")
            .map(value -> Pattern.compile("(?i)(?:password|pwd|secret)\\w*\\s*=\\s*" + value))
            .toList();

    public boolean isIceberg() {
        return url.startsWith(ICEBERG);
    }

    /** A message's first line without any secret. The other lines can quote a whole row. */
    public String firstLineOf(@Nullable String message) {
        String redacted = redact(Objects.requireNonNullElse(message, "No reason was given"));
        return StringUtils.truncate(
                redacted.lines().findFirst().orElse("").replace('\0', ' ').strip(), MAX_MESSAGE);
    }

    /** A driver's message without the URL or any secret. */
    String redact(String message) {

        Stream<String> inUrl = SECRET_PARAMETERS.stream()
                .flatMap(parameter -> parameter.matcher(url).results())
                .flatMap(match -> Stream.of(match.group(1), decoded(match.group(1))));
        return hide(Stream.concat(Stream.of(url, password), inUrl), message);
    }

    /** The longest go first, since a secret may contain another. */
    public static String hide(Stream<String> secrets, String message) {
        return secrets.filter(StringUtils::hasText)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .reduce(message, (text, secret) -> text.replace(secret, HIDDEN));
    }

    private static String decoded(String parameter) {
        try {
            return URLDecoder.decode(parameter, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return parameter;
        }
    }

    @Override
    public String toString() {
        return "ConnectionSettings[" + HIDDEN + "]";
    }
}
