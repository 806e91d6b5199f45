package dev.hindsight.remote.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No server is at hand, so errors and columns are given here as Microsoft's driver makes them. */
class SqlServerDialectTest {

    private static final int GEOGRAPHY = -158;

    private final SqlDialect dialect = new SqlServerDialect();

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
    void anErrorThatPassesDoesNotBlameTheStatement(String message, String state, int number, boolean blames) {
        assertThat(dialect.blamesStatement(new SQLException(message, state, number)))
                .isEqualTo(blames);
    }

    @Test
    void aDigestTakesDotNetTypesAsBytes() {
        String digest = dialect.digest(List.of(
                new ResultField(1, "scan", Types.VARBINARY, "varbinary", 10),
                new ResultField(2, "place", GEOGRAPHY, "geography", 0),
                new ResultField(3, "own", Types.VARBINARY, "complexnumber", 0)));

        assertThat(digest)
                .contains("[scan] as c1, cast([place] as varbinary(max)) as c2, cast([own] as varbinary(max)) as c3");
    }
}
