package dev.hindsight.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.catalog.StoredJson;
import dev.hindsight.history.Statement;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.Definition;
import dev.hindsight.model.JsonValue;
import dev.hindsight.model.KeyCodec;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Patch;
import dev.hindsight.model.Tick;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Definitions;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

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
                new Statement.Row(TIME, values),
                "0106" + "4204c3a9" + "6403" + "86011e02" + "a8011201000000000000000000" + "cc01" + "ee0104" + "900206"
                        + "b202045b5d" + "c002");
    }

    @Test
    void kindsOfStatement() {
        assertStoredAs(new Statement.Unlisted(), "00");
        assertStoredAs(new Statement.Row(TIME, null), "0906");
        assertStoredAs(new Statement.Correction(TIME, new Tick(4), new Patch(11)), "020608");
        assertStoredAs(new Statement.Listed(null, new Patch(11)), "03");
        assertStoredAs(new Statement.Listed(new Tick(-1), null), "0c01");
        assertStoredAs(new Statement.Inferred(new Tick(64)), "058001");
    }

    @Test
    void fingerprintsAreXxh3() {
        // The published XXH3-128 of no bytes.
        assertThat(StatementCodec.fingerprint(new byte[0]))
                .asHexString()
                .isEqualToIgnoringCase("99aa06d3014798d86001c324468d497f");
    }

    @Test
    void definitions() {
        String stored = """
                {"key": ["id"], "columns": [
                  {"id": 1, "name": "id", "type": "INTEGER", "scdType": null, "backfill": false, "aliases": [], "description": null, "renamedFrom": null},
                  {"id": 2, "name": "city", "type": "TEXT", "scdType": "TYPE_6", "backfill": true, "aliases": [], "description": null, "renamedFrom": null}],
                 "scdType": "TYPE_2", "grain": "DAY", "timeZone": "UTC", "effectiveColumn": null, "deletedColumn": null,
                 "deletedValues": [], "ignoredColumns": [], "onDelete": "CLOSE", "firstVersionFrom": null,
                 "endOfTime": "9999-12-31", "validTo": "EXCLUSIVE", "repeatedSnapshot": "REPLACE",
                 "maxDeletePercent": 25, "description": null, "systemColumns": {}}
                """;
        Definition definition = Definitions.of("id:integer", "city!:text:6");

        assertThat(StoredJson.read(stored, Definition.class)).isEqualTo(definition);
        assertThat(Api.json(StoredJson.write(definition))).isEqualTo(Api.json(stored));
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
