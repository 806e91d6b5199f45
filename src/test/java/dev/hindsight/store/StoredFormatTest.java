package dev.hindsight.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.hindsight.catalog.StoredJson;
import dev.hindsight.history.evidence.ImportedKey;
import dev.hindsight.history.evidence.Remainder;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.model.definition.Retention;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.JsonValue;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.Sequence;
import dev.hindsight.model.value.StateChange;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.store.journal.Fingerprint;
import dev.hindsight.store.journal.StatementCodec;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Definitions;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What users have stored must open in every later release. A change that fails a test here needs a migration. */
class StoredFormatTest {

    private static final Instant TIME = Instant.parse("1970-01-01T00:00:00.000003Z");
    private static final Definition ALL_TYPES = Definitions.of(
            "id", "a", "b:integer", "c:decimal", "d:decimal", "e:boolean", "f:date", "g:timestamp", "h:json", "i", "j");

    @Test
    void memberKeys() {
        MemberKey key = KeyCodec.encode(List.of("é", 1L, new BigDecimal("-1.5"), true, LocalDate.of(1970, 1, 3), TIME));

        assertThat(key)
                .hasToString(
                        "c3a900" + "8000000000000001" + "017ffffffececaff" + "01" + "80000002" + "8000000000000003");
    }

    @Test
    void values() {
        var values = new Patch(11);
        List<Object> said = Arrays.asList(
                "é",
                -2L,
                new BigDecimal("1.5"),
                new BigDecimal("18446744073709551616"),
                true,
                LocalDate.of(1970, 1, 3),
                TIME,
                new JsonValue("[]"),
                null);
        IntStream.range(0, said.size()).forEach(index -> values.say(index + 1, said.get(index)));

        assertStoredAs(
                new Statement.Row(TIME, Statement.TimeSource.ROW, null, values),
                "0106" + "4204c3a9" + "6403" + "86011e02" + "a8011201000000000000000000" + "cc01" + "ee0104" + "900206"
                        + "b202045b5d" + "c002");
    }

    @Test
    void kindsOfStatement() {
        assertStoredAs(new Statement.Unlisted(), "00");
        assertStoredAs(new Statement.Row(TIME, Statement.TimeSource.ROW, null, StateChange.DELETE), "0906");
        assertStoredAs(new Statement.Row(TIME, Statement.TimeSource.LOAD, null, new Patch(11)), "1306");
        assertStoredAs(new Statement.CurrentRow(TIME, Instant.EPOCH, StateChange.DELETE), "1c0600");
        assertStoredAs(new Statement.Listed(TIME, new Patch(11)), "1506");
        assertStoredAs(new Statement.Correction(TIME, new Tick(4), new Patch(11)), "020608");
        assertStoredAs(new Statement.Listed(null, new Patch(11)), "03");
        assertStoredAs(
                new Statement.Listed(ALL_TYPES.timeScale().closeOf(LocalDate.EPOCH), StateChange.DELETE), "0c00");
        assertStoredAs(new Statement.Inferred(new Tick(64)), "058001");
        assertStoredAs(new Statement.Rejected(), "10");
        assertStoredAs(new Statement.End(TIME), "1206");

        Sequence sequence = Sequence.of(List.of(BigInteger.valueOf(128), BigInteger.valueOf(-1)));
        assertStoredAs(
                new Statement.Row(TIME, Statement.TimeSource.ROW, sequence, new Patch(11)),
                "0606" + "0e80020080" + "7fffff");
        assertStoredAs(
                new Statement.Row(TIME, Statement.TimeSource.LOAD, sequence, StateChange.DELETE),
                "0f06" + "0e80020080" + "7fffff");
        assertStoredAs(
                new Statement.ImportedKeys(List.of(
                        new ImportedKey(new SurrogateKey(-2), new Tick(1), false),
                        new ImportedKey(new SurrogateKey(0), new Tick(2), true))),
                "11" + "030200" + "000401");
    }

    @Test
    void statesAtAHorizon() {
        var firstValues = new Patch(11);
        firstValues.say(1, "é");
        firstValues.say(9, null);
        var state = new Patch(11);
        state.say(2, -2L);
        assertStoredAs(
                new Statement.AtHorizon(
                        TIME, true, new Remainder(new Tick(1), 3, true, firstValues, Map.of(2, false, 1, true)), state),
                "160601" + "020601" + "04" + "0201" + "0400" + "0c4204c3a9c002" + "6403");
        assertStoredAs(
                new Statement.AtHorizon(
                        TIME, false, new Remainder(null, 1, false, new Patch(11), Map.of()), StateChange.DELETE),
                "1e0600" + "feffffffffffffffff01" + "0200" + "00" + "00");
    }

    @ParameterizedTest
    @CsvSource({"08, kind 8", "0d02, kind 13", "17, kind 23", "035e, tag 15"})
    void whatIsNotUnderstoodIsAnError(String hex, String named) {
        assertThatThrownBy(() ->
                        new StatementCodec(ALL_TYPES).decode(HexFormat.of().parseHex(hex)))
                .hasMessageContaining(named);
    }

    @Test
    void fingerprintsAreXxh3() {
        // A statement's kind, and then its XXH3-128.
        assertThat(Fingerprint.of(StatementCodec.rejected()))
                .hasSize(17)
                .startsWith(0x10)
                .endsWith(ByteBuffer.allocate(8)
                        .putLong(Hashing.xxh3_128()
                                .hashBytesTo128Bits(new byte[] {0x10})
                                .getLeastSignificantBits())
                        .array());
    }

    @Test
    void definitions() {
        String stored = """
                {"key": ["id"], "columns": [
                  {"id": 1, "name": "id", "type": "INTEGER", "formerTypes": [], "scdType": null, "backfill": false, "nullable": false,
                   "letterCase": null, "feeds": [], "from": null, "aliases": [], "description": null, "renamedFrom": null},
                  {"id": 2, "name": "city", "type": "TEXT", "formerTypes": [], "scdType": "TYPE_6", "backfill": true, "nullable": false,
                   "letterCase": null, "feeds": [], "from": null, "aliases": [], "description": null, "renamedFrom": null}],
                 "references": [],
                 "feeds": [{"id": 1, "name": "main", "enriches": false, "until": null, "renamedFrom": null, "overrides": {
                   "effectiveColumn": null, "sequenceColumns": null, "deletedColumn": null, "deletedValues": null, "skippedValues": null, "ignoredColumns": null,
                   "loadDefaults": null, "repeatedSnapshot": null, "maxDeletePercent": null, "maxUpdatePercent": null, "staleAfter": null}}],
                 "rules": {"scdType": "TYPE_2", "grain": "DAY", "timeZone": "UTC", "onDelete": "CLOSE", "firstVersionFrom": null,
                       "retention": null},
                 "input": {"effectiveColumn": null, "sequenceColumns": [], "deletedColumn": null, "deletedValues": [], "skippedValues": [],
                           "ignoredColumns": [], "loadDefaults": {}},
                 "guards": {"repeatedSnapshot": "REPLACE", "maxDeletePercent": 25, "maxUpdatePercent": 100, "staleAfter": null},
                 "presentation": {"endOfTime": "9999-12-31", "validTo": "EXCLUSIVE", "systemColumns": {}, "description": null}}
                """;
        Definition definition = Definitions.of("id:integer", "city!:text:6");

        assertThat(StoredJson.readDefinition(stored)).isEqualTo(definition);
        assertThat(Api.json(StoredJson.write(definition))).isEqualTo(Api.json(stored));
        assertThatThrownBy(() -> StoredJson.readDefinition(stored.replace("\"letterCase\": null, ", "")))
                .hasMessageContaining("letterCase");
        assertThatThrownBy(() -> StoredJson.readDefinition(stored.replace("\"grain\"", "\"later\": 1, \"grain\"")))
                .hasMessageContaining("later");

        String retaining = stored.replace("\"retention\": null", "\"retention\": \"P2W\"");
        assertThat(StoredJson.readDefinition(retaining).rules().retention()).isEqualTo(new Retention("P2W"));
        assertThat(Api.json(StoredJson.write(StoredJson.readDefinition(retaining))))
                .isEqualTo(Api.json(retaining));

        String reference = "{\"name\": \"up\", \"dimension\": null, \"columns\": [\"id\"]}";
        assertThat(Api.json(StoredJson.write(new Reference("up", null, List.of("id")))))
                .isEqualTo(Api.json(reference));
        assertThat(Api.json(StoredJson.write(new Column.From("up", 2, "city"))))
                .isEqualTo(Api.json("{\"reference\": \"up\", \"columnId\": 2, \"column\": \"city\"}"));
    }

    private static void assertStoredAs(Statement statement, String hex) {
        var codec = new StatementCodec(ALL_TYPES);

        assertThat(HexFormat.of().formatHex(codec.encode(statement, new ByteWriter())))
                .isEqualTo(hex);
        assertThat(HexFormat.of()
                        .formatHex(codec.encode(codec.decode(HexFormat.of().parseHex(hex)), new ByteWriter())))
                .isEqualTo(hex);
    }
}
