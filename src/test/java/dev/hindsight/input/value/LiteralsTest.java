package dev.hindsight.input.value;

import static dev.hindsight.input.Reading.BERLIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.hindsight.input.Reading;
import dev.hindsight.model.time.When;
import dev.hindsight.model.value.ColumnType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiteralsTest {

    private final Literals literals = new Literals(Reading.LIMITS);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            INTEGER   | 007                                     | 7
            INTEGER   | -9223372036854775808                    | -9223372036854775808
            INTEGER   | 2.0                                     | 2
            INTEGER   | 1e3                                     | 1000
            INTEGER   | 1,234,567                               | 1234567
            INTEGER   | 12,34,567                               | 1234567
            INTEGER   | 1 234                                   | 1234
            INTEGER   | １２                                    | 12
            DECIMAL   | 1.234                                   | 1.234
            DECIMAL   | 12345678901234567890.10                 | 12345678901234567890.1
            DECIMAL   | -0.00                                   | 0
            DECIMAL   | .5                                      | 0.5
            DECIMAL   | 0,123                                   | 0.123
            DECIMAL   | 1.234,50                                | 1234.5
            DECIMAL   | 1'234.50                                | 1234.5
            DECIMAL   | (1,234.50)                              | -1234.5
            DECIMAL   | 7,25-                                   | -7.25
            DECIMAL   | −1.5E-3                                 | -0.0015
            BOOLEAN   | Y                                       | true
            BOOLEAN   | FALSE                                   | false
            BOOLEAN   | 0                                       | false
            DATE      | 2024-02-29                              | 2024-02-29
            DATE      | 2023/4/2                                | 2023-04-02
            DATE      | 20230402                                | 2023-04-02
            DATE      | 25.03.2023                              | 2023-03-25
            DATE      | 3/25/2023                               | 2023-03-25
            DATE      | 05/05/2023                              | 2023-05-05
            DATE      | 25-MAR-2023                             | 2023-03-25
            DATE      | 2. Oktober 2023                         | 2023-10-02
            DATE      | Sunday, April 2nd, 2023                 | 2023-04-02
            DATE      | 2023年4月2日                            | 2023-04-02
            DATE      | 2023-03-25 00:00:00                     | 2023-03-25
            DATE      | 2023-03-25T00:00:00.000Z                | 2023-03-25
            DATE      | 2023-03-24T23:00:00Z                    | 2023-03-25
            TIMESTAMP | 2023-07-01                              | 2023-06-30T22:00:00Z
            TIMESTAMP | 2023-07-01 12:00:00                     | 2023-07-01T10:00:00Z
            TIMESTAMP | 2023-03-26T02:30:00                     | 2023-03-26T01:30:00Z
            TIMESTAMP | 2023-07-01T12:00:00.123456999Z          | 2023-07-01T12:00:00.123456Z
            TIMESTAMP | 2023-07-01 12:00:00-03                  | 2023-07-01T15:00:00Z
            TIMESTAMP | 2023-07-01T12:00:00,5+0530              | 2023-07-01T06:30:00.500Z
            TIMESTAMP | 2023-07-01T12:00:00 05:30               | 2023-07-01T06:30:00Z
            TIMESTAMP | 2023-07-01T12:00-00:30                  | 2023-07-01T12:30:00Z
            TIMESTAMP | 2023-07-01 12:00:00 UTC                 | 2023-07-01T12:00:00Z
            TIMESTAMP | 2023-07-01T12:00+09:00[Asia/Tokyo]      | 2023-07-01T03:00:00Z
            TIMESTAMP | 2023-07-01 12:00:00 America/New_York    | 2023-07-01T16:00:00Z
            TIMESTAMP | 2023-07-01T24:00:00Z                    | 2023-07-02T00:00:00Z
            TIMESTAMP | 20230701T120000Z                        | 2023-07-01T12:00:00Z
            TIMESTAMP | 20230701120000                          | 2023-07-01T10:00:00Z
            TIMESTAMP | 7/25/2023 12:05 AM                      | 2023-07-24T22:05:00Z
            TIMESTAMP | Jul 25, 2023, 1:05:09 pm                | 2023-07-25T11:05:09Z
            TIMESTAMP | Sat, 01 Jul 2023 12:00:00 GMT           | 2023-07-01T12:00:00Z
            JSON      | { "b": [1.50, 1e2], "a": "\\u00e9\\n" } | {"a":"é\\n","b":[1.5,100]}
            TEXT      | ` 007 `                                 | ` 007 `
            """)
    void readsUsualSpellings(ColumnType type, String text, String canonical) {
        assertThat(ColumnType.text(literals.parse(type, text, BERLIN))).isEqualTo(canonical);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            INTEGER   | 1.5                        | whole
            INTEGER   | 45.000                     | decimalSeparator
            INTEGER   | 9223372036854775808        | 64-bit
            INTEGER   | ``                         | no value
            DECIMAL   | 1,234                      | decimalSeparator
            DECIMAL   | 12,34,5                    | Not a number
            DECIMAL   | 1 2                        | Not a number
            DECIMAL   | 5%                         | Not a number
            DECIMAL   | NaN                        | Not a number
            DECIMAL   | 1e999999999                | limit
            DECIMAL   | 1e-99999999999             | limit
            BOOLEAN   | 2                          | boolean
            DATE      | 2023-02-30                 | exists
            DATE      | 0000-00-00                 | exists
            DATE      | 03/05/2023                 | dateOrder
            DATE      | 25/03/23                   | century
            DATE      | 45010                      | counts days
            DATE      | 2023-03-25 10:00           | time of day
            TIMESTAMP | 1601011200000              | milliseconds
            TIMESTAMP | 2023-03-25-05:00           | exists
            TIMESTAMP | 2023-03-25 13:00 PM        | exists
            TIMESTAMP | 2023-03-25 10:00:00 CST    | offset
            TIMESTAMP | +10000-01-01T23:00:00Z     | 9999
            JSON      | {"a": 1, "a": 2}           | twice
            JSON      | {"a": 1} 2                 | Not JSON
            JSON      | ["\\u0000"]                | NUL
            JSON      | {"\\ud800": 1}             | surrogate
            JSON      | [1e999999999]              | limit
            """)
    void saysWhyAValueDoesNotFit(ColumnType type, String text, String reason) {
        assertThatExceptionOfType(UnfitValue.class)
                .isThrownBy(() -> literals.parse(type, text, BERLIN))
                .withMessageContaining(reason);
    }

    @Test
    void equalNumbersAreEqualObjects() {
        assertThat(literals.parse(ColumnType.DECIMAL, "1200.00", BERLIN))
                .isEqualTo(literals.parse(ColumnType.DECIMAL, "1.2e3", BERLIN))
                .isEqualTo(new BigDecimal("1.2E+3"));
    }

    @Test
    void aBareDateStaysOne() {
        assertThat(literals.when("2024-01-02", BERLIN)).isEqualTo(new When.Day(LocalDate.of(2024, 1, 2)));
        assertThat(literals.when("2024-01-02 00:00", BERLIN))
                .isEqualTo(new When.Moment(Instant.parse("2024-01-01T23:00:00Z")));
    }

    @Test
    void theEndOfTimeIsExactInAnyZone() {
        assertThat(literals.when("9999-12-31T23:59:59-05:00", BERLIN)).hasToString("+10000-01-01T04:59:59Z");
    }
}
