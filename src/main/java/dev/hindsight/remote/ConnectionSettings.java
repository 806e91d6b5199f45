package dev.hindsight.remote;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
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
 */
public record ConnectionSettings(
        @DefaultValue("") String url,
        @Nullable String username,
        @Nullable String password,
        @DefaultValue("false") boolean writable) {

    private static final String HIDDEN = "***";

    /** Drivers differ in where a parameter's value ends, so the text up to each possible end counts as a secret. */
    private static final List<Pattern> SECRET_PARAMETERS = Stream.of("([^&]+)", "([^;]+)", "\\{(.+?)}(?:;|$)")
            .map(value -> Pattern.compile("(?i)(?:password|pwd|secret)\\w*\\s*=\\s*" + value))
            .toList();

    /** A driver's message without the URL or any password. */
    String redact(String message) {
        Stream<String> inUrl = SECRET_PARAMETERS.stream()
                .flatMap(parameter -> parameter.matcher(url).results())
                .flatMap(match -> Stream.of(match.group(1), decoded(match.group(1))));
        return Stream.concat(Stream.of(url, password), inUrl)
                .filter(StringUtils::hasText)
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
