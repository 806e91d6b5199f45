package dev.hindsight.remote;

import dev.hindsight.remote.read.SqlDialect;
import java.sql.SQLException;
import java.util.Objects;
import org.springframework.util.StringUtils;

/** What another database said of a failure, made fit to be shown and stored. */
public final class DriverMessages {

    private static final int MAX_MESSAGE = 1000;

    private DriverMessages() {}

    /** The first line only, since the others can quote a whole row. */
    public static String of(Exception failure, ConnectionSettings login) {
        String line = StringUtils.truncate(
                login.redact(Objects.requireNonNullElse(failure.getMessage(), "No reason was given"))
                        .lines()
                        .findFirst()
                        .orElse("")
                        .replace('\0', ' ')
                        .strip(),
                MAX_MESSAGE);
        // A trigger or a function can put a value anywhere in its own error. In quotes, an erasure removes all of that.
        String said = isRaised(failure) ? "'" + line + "'" : line;
        return said.endsWith(".") ? said : said + ".";
    }

    private static boolean isRaised(Exception failure) {
        return failure instanceof SQLException sql && SqlDialect.stateOf(sql).matches("(P0|45)...");
    }
}
