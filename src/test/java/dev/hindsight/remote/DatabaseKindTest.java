package dev.hindsight.remote;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseKindTest {

    /** No server is at hand, so the errors are given here as Microsoft's driver makes them. */
    @ParameterizedTest
    @CsvSource({
        "Lock request time out, S0056, 1222,  false",
        "Deadlock victim,       40001, 1205,  false",
        "Reconfiguration,       S0001, 40197, false",
        "Service is busy,       S0001, 40501, false",
        "With xopenStates,      42000, 40501, false",
        "Connection reset,      08S01, 0,     false",
        "Incorrect syntax,      S0001, 102,   true",
        "Invalid object name,   S0002, 208,   true",
        "A state above 99,      S0127, 50000, true"
    })
    void anErrorOfSqlServerThatPassesDoesNotBlameTheStatement(
            String message, String state, int number, boolean blames) {
        assertThat(DatabaseKind.SQL_SERVER.blamesStatement(new SQLException(message, state, number)))
                .isEqualTo(blames);
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, Idle in transaction for too long, 25P03, 0,    false",
        "POSTGRESQL, Read-only transaction,            25006, 0,    true",
        "POSTGRESQL, A view depends on it,             2BP01, 0,    true",
        "MARIADB,    Too many queries this hour,       42000, 1226, false",
        "MARIADB,    Syntax error,                     42000, 1064, true"
    })
    void aTimeoutOrAQuotaDoesNotBlameTheStatement(
            DatabaseKind kind, String message, String state, int number, boolean blames) {
        assertThat(kind.blamesStatement(new SQLException(message, state, number)))
                .isEqualTo(blames);
    }
}
