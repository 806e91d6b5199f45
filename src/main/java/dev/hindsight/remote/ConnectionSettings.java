package dev.hindsight.remote;

import dev.hindsight.remote.read.SqlDialect;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.StringUtils;

/** One connection's settings. The URL is as secret as the password, since it can hold one. */
public record ConnectionSettings(
        @DefaultValue("") String url,
        @Nullable String username,
        @Nullable String password) {

    private static final String HIDDEN = "***";

    /** As in {@code //user:password@host}, which no driver reads, and each quotes in pieces when it complains. */
    private static final Pattern BEFORE_HOST = Pattern.compile("//[^/?;:\\[]*:(?!\\d+[/?;,])[^@]*@");

    /** A parameter ends where its driver says, so each way of ending it gives a secret. */
    private static final List<Pattern> SECRET_PARAMETERS = Stream.of("([^&]+)", "([^;]+)", "\\{(.+?)}(?:;|$)")
            .map(value -> Pattern.compile("(?i)(?:password|pwd|secret)\\w*\\s*=\\s*" + value))
            .toList();

    public SqlDialect dialect() {
        return SqlDialect.of(url).orElseThrow();
    }

    public Connection connect(Duration timeout) throws SQLException {
        if (BEFORE_HOST.matcher(url).find()) {
            throw new SQLException("Its URL has a login before the host. Move that to its username and password.");
        }
        var properties = new Properties();
        properties.putAll(dialect().driverProperties(timeout));
        if (username != null) {
            properties.put("user", username);
        }
        if (password != null) {
            properties.put("password", password);
        }
        return DriverManager.getConnection(url.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:"), properties);
    }

    /** A driver's message without the URL or any password. */
    public String redact(String message) {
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
