package dev.hindsight.remote.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Types;
import java.util.List;
import org.junit.jupiter.api.Test;

/** No server is at hand, so columns are given here as Microsoft's driver makes them. */
class SqlServerSessionTest {

    private static final int GEOGRAPHY = -158;

    @Test
    void aDigestTakesDotNetTypesAsBytes() {
        String digest = SqlServerSession.digestOf(List.of(
                new ResultField(1, "scan", Types.VARBINARY, "varbinary", 10),
                new ResultField(2, "place", GEOGRAPHY, "geography", 0),
                new ResultField(3, "own", Types.VARBINARY, "complexnumber", 0)));

        assertThat(digest)
                .contains("[scan] as c1, cast([place] as varbinary(max)) as c2, cast([own] as varbinary(max)) as c3");
    }
}
