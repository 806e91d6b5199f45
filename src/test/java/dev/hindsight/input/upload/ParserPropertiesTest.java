package dev.hindsight.input.upload;

import static dev.hindsight.input.Reading.BERLIN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.Reading;
import dev.hindsight.input.suggest.Suggestions;
import dev.hindsight.input.value.Literals;
import dev.hindsight.input.value.UnfitValue;
import dev.hindsight.input.xlsx.Xlsx;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.testing.Slow;
import java.math.BigDecimal;
import java.text.NumberFormat;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class ParserPropertiesTest {

    private static final Map<String, byte[]> FILES = Map.of(
            "a.csv",
            "Title\nid;n;at;doc\n1;1.234;02/04/2023 10:00;\"{\"\"a\"\":[1]}\"\n2;7,5;25/03/2023;\n".getBytes(UTF_8),
            "a.json",
            "[{\"id\":1,\"n\":\"1,5\",\"at\":\"2023-03-25T10:00:00Z\",\"doc\":{\"a\":[1e2,\"\\u00e9\"]}}]"
                    .getBytes(UTF_8),
            "events.json",
            """
            {"schema":{"fields":[{"field":"after","fields":[{"field":"at","name":"io.debezium.time.Timestamp"}]}]},
            "payload":{"op":"u","before":{"id":2},"after":{"id":1,"n":{"scale":2,"value":"BNI="},"at":1679752800123},
            "source":{"ts_ms":1700000000000}}}""".getBytes(UTF_8),
            "a.xlsx",
            new Xlsx()
                    .sheet("name='A'", Xlsx.texts("id", "n"), Xlsx.texts("1", "2"))
                    .bytes());

    private final Literals literals = new Literals(Reading.LIMITS);

    @Provide
    Arbitrary<String> nearMisses() {
        Arbitrary<String> pieces = Arbitraries.of(
                "2023-03-25",
                "9999-12-31",
                "0001-01-01",
                "25/03/2023",
                "T10:15:30",
                " 24:00",
                "T23:59",
                "Mar",
                "0",
                "1",
                "12",
                "999",
                "2147483648",
                "-",
                "+",
                ".",
                ",",
                ":",
                "/",
                " ",
                "e",
                "Z",
                "PM",
                "(",
                ")",
                "[",
                "]",
                "{",
                "}",
                "\"",
                "\\u",
                "\0",
                "\ud800",
                "٣",
                "UTC",
                "Europe/Oslo",
                "true",
                "null");
        return pieces.list().ofMaxSize(6).map(parts -> String.join("", parts));
    }

    @Property(tries = 20_000, seed = "1")
    void anyTextIsRefusedOrGivesAValueThatReadsBackAsItself(
            @ForAll("nearMisses") String text, @ForAll ColumnType type) {
        Object value;
        try {
            value = literals.parse(type, text, BERLIN);
        } catch (UnfitValue refusal) {
            assertThat(refusal.getMessage()).endsWith(".");
            return;
        }
        assertThat(literals.parse(type, ColumnType.text(value), BERLIN)).isEqualTo(value);
    }

    @Property(seed = "2")
    void aNumberInALocalesSpellingIsNeverMisread(
            @ForAll long unscaled, @ForAll @IntRange(max = 6) int scale, @ForAll @IntRange(max = 4) int locale) {
        BigDecimal number = BigDecimal.valueOf(unscaled, scale);
        NumberFormat format = NumberFormat.getInstance(
                Locale.forLanguageTag(List.of("en", "de", "fr", "de-CH", "sv").get(locale)));
        format.setMaximumFractionDigits(6);

        assertThat(Reading.of("n:decimal").csv("n;\n" + format.format(number) + ";\n" + format.format(0.5) + ";"))
                .first()
                .isEqualTo(number.stripTrailingZeros().toPlainString());
    }

    @Property(seed = "3")
    void isoTimesAgreeWithTheJdk(
            @ForAll @LongRange(min = -60_000_000_000L, max = 250_000_000_000L) long second,
            @ForAll @IntRange(max = 999_999_999) int nanos,
            @ForAll @IntRange(min = -72, max = 72) int quarterHours) {
        Instant instant = Instant.ofEpochSecond(second, nanos);
        OffsetDateTime time = instant.atOffset(ZoneOffset.ofTotalSeconds(quarterHours * 900));

        assertThat(literals.parse(ColumnType.TIMESTAMP, DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time), BERLIN))
                .isEqualTo(instant.truncatedTo(ChronoUnit.MICROS));
    }

    @Provide
    Arbitrary<String> files() {
        return Arbitraries.of(FILES.keySet().stream().sorted().toList());
    }

    @Slow
    @Property(tries = 1000, seed = "4")
    void aDamagedFileGivesRowsOrARefusal(@ForAll("files") String name, @ForAll Random random) {
        byte[] file = FILES.getOrDefault(name, new byte[0]).clone();
        for (int damage = random.nextInt(3); damage >= 0; damage--) {
            file[random.nextInt(file.length)] = file[random.nextInt(file.length)];
        }
        Reading plain = Reading.of("id:integer", "n:decimal", "at:timestamp", "doc:json")
                .ignoringUnknown();
        Reading reading = name.startsWith("events") ? plain.option("format", "debezium") : plain;
        try (Upload upload = reading.upload(name, file)) {
            int[] echoed = {0};
            List<String> rows = reading.rows(upload);
            upload.echo(reading.shape(), header -> {}, cells -> echoed[0]++);
            assertThat(rows).hasSize(echoed[0]);
            assertThat(new Suggestions(reading.limits()).suggest(0, upload).key())
                    .isNotEmpty();
        } catch (Problem refusal) {
            assertThat(refusal.code().status()).isBetween(400, 499);
        }
    }
}
