package dev.hindsight.model.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeScaleTest {

    private static final Instant TURN = Instant.parse("2024-03-10T15:00:00Z");

    @ParameterizedTest
    @CsvSource({
        "DAY,    America/New_York,  2024-03-09, 2024-03-10T04:59:59.999999Z",
        "DAY,    America/New_York,  2024-03-10, 2024-03-10T15:00:00Z",
        "DAY,    America/New_York,  2024-03-11, 2024-03-11T04:00:00Z",
        "SECOND, America/New_York,  2024-03-09, 2024-03-09T05:00:00Z",
        "SECOND, America/Sao_Paulo, 2018-11-04, 2018-11-04T03:00:00Z"
    })
    void aBareDateOfALoad(Grain grain, ZoneId zone, LocalDate date, Instant meaning) {
        assertThat(new TimeScale(grain, zone).ofObservation(new When.Day(date), TURN))
                .isEqualTo(meaning);
    }

    @ParameterizedTest
    @CsvSource({
        "DAY,         Asia/Tokyo, 2024-03-09T15:00:00Z,        2024-03-10",
        "DAY,         UTC,        1969-12-31T23:59:59Z,        1969-12-31",
        "SECOND,      Asia/Tokyo, 1969-12-31T23:59:59.5Z,      1969-12-31T23:59:59Z",
        "MICROSECOND, UTC,        2024-03-09T15:00:00.000001Z, 2024-03-09T15:00:00.000001Z"
    })
    void aTimeIsCutDown(Grain grain, ZoneId zone, Instant time, String shown) {
        var scale = new TimeScale(grain, zone);

        assertThat(scale.show(scale.cut(time))).hasToString(shown);
    }
}
