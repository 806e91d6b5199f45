package dev.hindsight.input.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.Reading;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.rows.NativeRows;
import dev.hindsight.testing.TestDimension;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EpochTest {

    private final Reading times = Reading.of("id", "at:timestamp");

    @ParameterizedTest
    @CsvSource(textBlock = """
    seconds, 1704067200,           2024-01-01T00:00:00Z
    seconds, 1704067200.0,         2024-01-01T00:00:00Z
    seconds, 20240101,             1970-08-23T06:15:01Z
    seconds, -1,                   1969-12-31T23:59:59Z
    millis,  1.7040672E12,         2024-01-01T00:00:00Z
    micros,  1704067200000001,     2024-01-01T00:00:00.000001Z
    seconds, 1704067200000,        names the unit
    micros,  99999999999999999999, names the unit
    seconds, 1704067200.5,         only whole numbers
    """)
    void aNumberCountsFrom1970InEveryFormat(String epoch, String count, String read) {
        Reading reading = times.option("epoch", epoch);
        assertThat(reading.csv("id,at\na," + count).get(0)).contains(read);
        assertThat(reading.json("{\"id\": \"a\", \"at\": " + count + "}").get(0))
                .contains(read);
        InputRow ofASource = new NativeRows(reading.limits())
                .start(reading.shape(), List.of("id", "at"), reading.options())
                .row(1, new Object[] {"a", new BigDecimal(count)});
        assertThat(reading.shown(ofASource)).contains(read);
    }

    @Test
    void datesAndWrittenTimesAreAsEver() {
        assertThat(Reading.of("id", "at:timestamp", "day:date")
                        .option("epoch", "millis")
                        .csv("id,at,day\na,2024-01-01T10:00Z,20240102"))
                .containsExactly("a | 2024-01-01T10:00:00Z | 2024-01-02");
        assertThat(times.csv("id,at\na,1704067200").get(0)).contains("epoch=seconds");
    }

    @Test
    void rowsAndFactsTakeTheirTimesFromIt() {
        TestDimension d =
                TestDimension.declare("id, city", "'effectiveColumn': 'ms', 'loadDefaults': {'epoch': 'millis'}");
        d.post("", "id,city,ms", "a,Oslo,1704067200000", "a,Bern,1706745600000").expect(201);
        assertThat(d.history()).containsExactly("a Oslo 2024-01-01 2024-02-01", "a Bern 2024-02-01 9999-12-31");
        assertThat(d.api()
                        .type("text/csv")
                        .accept("text/csv")
                        .post("/lookups?epoch=seconds&header=id,_as_of&include=city", "a,1705000000\n")
                        .text())
                .contains("a,1705000000,1,Oslo");
    }
}
