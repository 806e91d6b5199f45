package dev.hindsight.input.parquet;

import static dev.hindsight.input.Reading.refused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.Reading;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.testing.DuckDb;
import dev.hindsight.testing.Slow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads what DuckDB writes. */
class ParquetTest {

    private static final String MANY = """
            SELECT i AS id, (i * 7919 % 1000 - 500)::INTEGER AS small, 'name ' || i AS name, 'tier ' || i % 3 AS tier,
                   CASE WHEN i % 7 > 0 THEN i % 2 = 0 END AS flag, (i + 0.25)::DOUBLE AS ratio,
                   CASE WHEN i % 5 > 0 THEN range(i % 4) END AS list, hash(i) AS wide, 'n' || i % 300 AS code
            FROM range(5000) rows(i)
            """;

    private static final Reading OF_MANY = Reading.of(
            "id:integer",
            "small:integer",
            "name",
            "tier",
            "flag:boolean",
            "ratio:decimal",
            "list:json",
            "wide:decimal",
            "code");

    private static List<String> read(Reading reading, byte[] file) {
        return reading.file("data.parquet", file);
    }

    @ParameterizedTest
    @CsvSource({
        "uncompressed, V1",
        "snappy, V1",
        "snappy, V2",
        "gzip, V2",
        "zstd, V1",
        "zstd, V2",
        "brotli, V1",
        "lz4_raw, V2"
    })
    void everyCodecAndEncodingGivesWhatDuckDbReads(String codec, String version) {
        byte[] file = DuckDb.write(MANY, "COMPRESSION " + codec, "PARQUET_VERSION " + version, "ROW_GROUP_SIZE 2048");
        assertThat(read(OF_MANY, file))
                .hasSize(5000)
                .isEqualTo(DuckDb.read(file, "SELECT * REPLACE (to_json(list) AS list) FROM FILE"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "->", quoteCharacter = '`', textBlock = """
            -1.5::DECIMAL(4,2)                              -> decimal   -> -1.5
            123456789012.345::DECIMAL(18,3)                 -> decimal   -> 123456789012.345
            -12345678901234567890.123456789::DECIMAL(38,9)  -> decimal   -> -12345678901234567890.123456789
            0.1::FLOAT                                      -> decimal   -> 0.1
            2e23::DOUBLE                                    -> decimal   -> 200000000000000000000000
            7::DOUBLE                                       -> integer   -> 7
            4294967295::UINTEGER                            -> integer   -> 4294967295
            18446744073709551615::UBIGINT                   -> decimal   -> 18446744073709551615
            (-128)::TINYINT                                 -> text      -> -128
            ' 007 '                                         -> text      -> ` 007 `
            ''                                              -> text      -> ``
            NULL::VARCHAR                                   -> text      -> ∅
            '{"b": 1, "a": 2}'                              -> json      -> {"a":2,"b":1}
            '"x"'::JSON                                     -> json      -> "x"
            '0123abcd-0000-0000-8000-00000000000f'::UUID    -> text      -> 0123abcd-0000-0000-8000-00000000000f
            'b'::ENUM('a', 'b')                             -> text      -> b
            DATE '0001-01-01'                               -> date      -> 0001-01-01
            TIMESTAMPTZ '1969-12-31 23:59:59.999999Z'       -> timestamp -> 1969-12-31T23:59:59.999999Z
            TIMESTAMP '2024-07-01 12:00:00.000001'          -> timestamp -> 2024-07-01T10:00:00.000001Z
            TIMESTAMP_MS '2024-01-01 12:00:00.123'          -> timestamp -> 2024-01-01T11:00:00.123Z
            TIMESTAMP_NS '2024-01-01 12:00:00.123456789'    -> timestamp -> 2024-01-01T11:00:00.123456Z
            TIMESTAMP_NS '2024-01-01'                       -> date      -> 2024-01-01
            TIME '14:30:05.25'                              -> text      -> 14:30:05.250
            INTERVAL '1 month 2 days 3 seconds'             -> text      -> P1M2DT3S
            [[1, NULL], [], NULL]                           -> json      -> [[1,null],[],null]
            []::INTEGER[]                                   -> json      -> []
            NULL::INTEGER[]                                 -> json      -> ∅
            [{a: 1.50, b: ['x']}, NULL, {a: NULL, b: []}]   -> json      -> [{"a":1.5,"b":["x"]},null,{"a":null,"b":[]}]
            MAP {2: {d: DATE '2024-01-02'}, 1: NULL}        -> json      -> {"1":null,"2":{"d":"2024-01-02"}}
            """)
    void aValueKeepsItsMeaning(String sql, String type, String expected) {
        assertThat(read(Reading.of("id", "v:" + type), DuckDb.write("SELECT 1 AS id, " + sql + " AS v")))
                .containsExactly("1 | " + expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "->", quoteCharacter = '`', textBlock = """
            'NaN'::DOUBLE      -> decimal -> Not a finite number
            ['NaN'::DOUBLE]    -> json    -> JSON cannot hold
            '\\xFF'::BLOB      -> text    -> not UTF-8
            [1]                -> text    -> only a column of type json
            DATE 'infinity'    -> date    -> Only the end of a row
            1.5::DECIMAL(2,1)  -> integer -> Not a whole number
            """)
    void aValueThatDoesNotFitIsItsRowsFault(String sql, String type, String naming) {
        assertThat(read(Reading.of("id", "v:" + type), DuckDb.write("SELECT 1 AS id, " + sql + " AS v")))
                .singleElement()
                .asString()
                .startsWith("!1 v: ")
                .contains(naming);
    }

    @Slow
    @ParameterizedTest
    @ValueSource(strings = {"snappy", "zstd"})
    void pagesTooLargeForTheHeapAreReadFromDisk(String codec) {
        byte[] file = DuckDb.write(
                "SELECT i AS id, repeat(md5(i::VARCHAR), 256) AS text FROM range(8192) rows(i)",
                "COMPRESSION " + codec,
                "ROW_GROUP_SIZE 4096");
        Reading reading = Reading.of("id:integer", "text");
        List<Long> right = new ArrayList<>();
        try (Upload upload = reading.upload("data.parquet", file)) {
            upload.read(reading.shape(), row -> {
                if (DigestUtils.md5Hex(String.valueOf(row.value(0))).repeat(256).equals(row.value(1))) {
                    right.add(row.number());
                }
            });
        }
        assertThat(right).hasSize(8192);
    }

    @Test
    void aFileMayBeGzippedOrHaveNoRows() {
        assertThat(Reading.of("id").file("data.parquet.gz", Reading.gzip(DuckDb.write("SELECT 1 AS id"))))
                .containsExactly("1");
        assertThat(read(Reading.of("id"), DuckDb.write("SELECT 1 AS id LIMIT 0")))
                .isEmpty();
    }

    @Test
    void aFilePastALimitIsRefused() {
        byte[] nulls = DuckDb.write("SELECT NULL::INTEGER AS id FROM range(2000000)");
        refused(
                ErrorCode.LIMIT_EXCEEDED,
                "expanded-size",
                () -> read(Reading.of("id").limit("expanded-size", "1MB"), nulls));
        byte[] repeated = DuckDb.write("SELECT repeat('x', 1000) AS id FROM range(2000)");
        refused(
                ErrorCode.LIMIT_EXCEEDED,
                "expanded-size",
                () -> read(Reading.of("id").limit("expanded-size", "1MB"), repeated));
        refused(
                ErrorCode.LIMIT_EXCEEDED,
                "cell-size",
                () -> read(Reading.of("id").limit("cell-size", "999B"), repeated));
        byte[] list = DuckDb.write("SELECT range(300000) AS id");
        refused(ErrorCode.LIMIT_EXCEEDED, "cell-size", () -> read(Reading.of("id:json"), list));
        refused(ErrorCode.LIMIT_EXCEEDED, "fields", () -> read(OF_MANY.limit("fields", "8"), DuckDb.write(MANY)));
    }

    @Test
    void aFileThatIsCutOffIsRefused() {
        byte[] file = DuckDb.write("SELECT 1 AS id");
        for (int length = 0; length < file.length; length++) {
            byte[] cut = Arrays.copyOf(file, length);
            refused(ErrorCode.MALFORMED_BODY, "cut off", () -> read(Reading.of("id"), cut));
        }
    }

    /** Without checksums, damage may change a value unseen. It must never lose a row, or fail in another way. */
    @Slow
    @ParameterizedTest
    @CsvSource({"uncompressed, V1", "uncompressed, V2", "snappy, V1", "zstd, V2"})
    void damageIsRefusedOrLosesNoRow(String codec, String version) {
        byte[] file = DuckDb.write(MANY + " LIMIT 40", "COMPRESSION " + codec, "PARQUET_VERSION " + version);
        var random = new Random(1);
        int refusals = 0;
        for (int place = 0; place < file.length; place += 2) {
            byte[] damaged = file.clone();
            damaged[place] = (byte) (random.nextBoolean() ? 0xFF : random.nextInt());
            try {
                assertThat(read(OF_MANY, damaged)).hasSize(40);
            } catch (Problem refusal) {
                assertThat(refusal.code().status()).isBetween(400, 499);
                refusals++;
            }
        }
        assertThat(refusals).isGreaterThan(100);
    }
}
