package dev.hindsight.input.debezium;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.Reading;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each table lists an op and the fields of a source, in the order in which the changes took effect. */
class LogPositionsTest {

    @Test
    void postgresqlGoesByCommitAndThenByChange() {
        assertAscending("postgresql", """
                u 'lsn': 49999000, 'sequence': '[null,~49999000~]'
                d 'lsn': 50000900, 'sequence': '[~50000100~,~50000900~]'
                c 'lsn': 50000800, 'sequence': '[~50001000~,~50000800~]'
                d 'lsn': 50001100, 'sequence': '[~50001000~,~50001100~]'
                c 'lsn': 50001100, 'sequence': '[~50001000~,~50001100~]'
                r 'lsn': null, 'snapshot': 'incremental', 'sequence': '[~50002000~,~50002000~]'
                u 'lsn': 50001500, 'sequence': '[~50002000~,~50001500~]'
                r 'lsn': 90000000, 'sequence': '[null,~90000000~]'
                """);
    }

    @Test
    void anOlderPostgresqlConnectorGivesOnlyTheChange() {
        assertAscending("postgresql", """
                u 'lsn': 99
                c 'lsn': 100, 'snapshot': true
                u 'lsn': 100
                u 'lsn': 101
                """);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb"})
    void aBinlogGoesByFileEventAndRow(String connector) {
        assertAscending(connector, """
                r 'file': 'db.1-bin.999999', 'pos': 900, 'row': 0
                d 'file': 'db.1-bin.999999', 'pos': 900, 'row': 0
                c 'file': 'db.1-bin.999999', 'pos': 900, 'row': 0
                d 'file': 'db.1-bin.999999', 'pos': 900, 'row': 9
                d 'file': 'db.1-bin.999999', 'pos': 900, 'row': 10
                u 'file': 'db.1-bin.999999', 'pos': 1000, 'row': 0
                r 'file': 'db.1-bin.1000000', 'pos': 4, 'row': 3, 'snapshot': 'incremental'
                u 'file': 'db.1-bin.1000000', 'pos': 4, 'row': 0
                """);
    }

    @Test
    void sqlServerGoesByCommitChangeAndSerialNumber() {
        assertAscending("sqlserver", """
                r 'commit_lsn': '00000027:00000758:0005', 'change_lsn': null, 'event_serial_no': null
                u 'commit_lsn': '00000027:00000758:0005', 'change_lsn': '00000027:00000758:0003', 'event_serial_no': 2
                d 'commit_lsn': '00000027:00000ac0:0007', 'change_lsn': '00000027:00000100:0002', 'event_serial_no': 1
                c 'commit_lsn': '00000027:00000ac0:0007', 'change_lsn': '00000027:00000100:0002', 'event_serial_no': 2
                d 'commit_lsn': '00000027:00000ac0:0007', 'change_lsn': '00000027:00000100:000a', 'event_serial_no': 1
                r 'commit_lsn': '00000028:00000001:0001', 'change_lsn': '00000028:00000000:0001', 'event_serial_no': 1
                """);
    }

    @Test
    void oracleGoesByCommitAndThenByWhatItsAdapterGives() {
        assertAscending("oracle", """
                r 'scn': '1000', 'commit_scn': null
                c 'scn': '990', 'commit_scn': '1001', 'txSeq': 1
                d 'scn': '990', 'commit_scn': '1001', 'txSeq': 2
                c 'scn': '990', 'commit_scn': '1001', 'txSeq': 2
                c 'scn': '980', 'commit_scn': '1002', 'rs_id': ' 0x000012.00000345.0010 ', 'ssn': 0
                d 'scn': '980', 'commit_scn': '1002', 'rs_id': ' 0x000012.00000345.0010 ', 'ssn': 1
                c 'scn': '980', 'commit_scn': '1002', 'rs_id': ' 0x000012.00000345.00a0 ', 'ssn': 0
                c 'scn': '1003', 'lcr_position': '0000000003eb0000000100000001'
                d 'scn': '1003', 'lcr_position': '0000000003eb000000010000000a'
                u 'scn': '18446744073709551616'
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            db2        | u 'commit_lsn': '00000027:00000758:0005'
            postgresql | u 'lsn': null, 'sequence': '[null,null]'
            postgresql | u 'lsn': -1
            mysql      | r 'file': '', 'pos': 0, 'row': 0
            sqlserver  | u 'commit_lsn': 'NULL', 'change_lsn': '00000027:00000758:0003'
            oracle     | u 'scn': null
            """)
    void aPositionThatIsNotKnownIsLeftOut(String connector, String event) {
        assertThat(sequence(connector, event)).isEqualTo("-");
    }

    private static void assertAscending(String connector, String table) {
        List<String> events = table.lines().toList();
        for (int i = 1; i < events.size(); i++) {
            assertThat(Arrays.compare(parts(connector, events.get(i - 1)), parts(connector, events.get(i))))
                    .as("%s against %s", events.get(i - 1), events.get(i))
                    .isNegative();
        }
    }

    private static BigInteger[] parts(String connector, String event) {
        return Stream.of(sequence(connector, event).replace("@1", "").split(":", -1))
                .map(BigInteger::new)
                .toArray(BigInteger[]::new);
    }

    /** A tilde stands for a quote within a string. */
    private static String sequence(String connector, String event) {
        String json =
                "{'op': '%s', 'before': {'id': 1}, 'after': {'id': 1}, 'source': {'connector': '%s', 'ts_ms': 1, %s}}"
                        .formatted(event.charAt(0), connector, event.substring(2));
        return Reading.of("id", "_sequence")
                .option("format", "debezium")
                .json(json.replace('\'', '"').replace("~", "\\\""))
                .get(0)
                .substring("1 | ".length());
    }
}
