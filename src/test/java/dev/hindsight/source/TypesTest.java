package dev.hindsight.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** The tests' JVM is in Pacific/Chatham, which has no 03:00 on 2024-09-29. */
class TypesTest {

    /** One line a column: the source's type, a value of it, the dimension's type, and the value as JSON. */
    private static final String POSTGRES = """
            date            | '1582-10-10'                        | date      | "1582-10-10"
            timestamp       | '2024-09-29 03:00:00.000001'        | timestamp | "2024-09-28T21:30:00.000001Z"
            timestamp       | '2024-09-29 00:00'                  | date      | "2024-09-29"
            timestamptz     | '2024-11-03 01:30:00.5-05'          | timestamp | "2024-11-03T06:30:00.500Z"
            time            | '24:00'                             | text      | "24:00:00"
            interval        | '1 day'                             | text      | "1 day"
            numeric         | 12345678901234567890.123456789012   | decimal   | 12345678901234567890.123456789012
            numeric(5,2)    | 7                                   | integer   | 7
            real            | 0.1                                 | decimal   | 0.1
            float8          | 0.30000000000000004                 | decimal   | 0.30000000000000004
            bigint          | 9007199254740993                    | integer   | 9007199254740993
            smallint        | null                                | integer   | null
            boolean         | false                               | boolean   | false
            bit(1)          | '1'                                 | boolean   | true
            bit(3)          | '101'                               | text      | "101"
            uuid            | '123e4567-e89b-12d3-a456-426614174000' | text   | "123e4567-e89b-12d3-a456-426614174000"
            json            | '{"b": [1.10], "a": null}'          | json      | {"a": null, "b": [1.1]}
            jsonb           | '"text"'                            | json      | "text"
            int[]           | '{1,2}'                             | text      | "{1,2}"
            bytea           | '\\xff00'                           | text      | "ff00"
            text            | ' Ærø 😀 '                          | text      | " Ærø 😀 "
            text            | ''                                  | text      | ""
            """;

    private static final String MARIADB = """
            date            | '1582-10-10'                        | date      | "1582-10-10"
            date            | '0000-00-00'                        | date      | null
            datetime        | '0000-00-00'                        | timestamp | null
            datetime(6)     | '2024-09-29 03:00:00.000001'        | timestamp | "2024-09-28T21:30:00.000001Z"
            timestamp(1) null | '2024-09-29 05:00:00.5'           | timestamp | "2024-09-29T03:00:00.500Z"
            timestamp null  | '0000-00-00'                        | timestamp | null
            time            | '-100:00:01'                        | text      | "-100:00:01"
            year            | 2024                                | integer   | 2024
            decimal(40,12)  | 12345678901234567890.123456789012   | decimal   | 12345678901234567890.123456789012
            float           | 1234567                             | decimal   | 1234567
            float           | 0.1                                 | decimal   | 0.1
            double          | 0.30000000000000004                 | decimal   | 0.30000000000000004
            bigint          | 9007199254740993                    | integer   | 9007199254740993
            bigint unsigned | 18446744073709551615                | decimal   | 18446744073709551615
            int unsigned    | 4294967295                          | integer   | 4294967295
            mediumint unsigned | 16777215                         | integer   | 16777215
            mediumint       | -8388608                            | integer   | -8388608
            smallint unsigned | 65535                             | integer   | 65535
            tinyint unsigned | 255                                | integer   | 255
            tinyint(1)      | 5                                   | integer   | 5
            boolean         | false                               | boolean   | false
            bit(1)          | 1                                   | boolean   | true
            bit(64)         | ~0                                  | decimal   | 18446744073709551615
            uuid            | '123e4567-e89b-12d3-a456-426614174000' | text   | "123e4567-e89b-12d3-a456-426614174000"
            json            | '{"b": [1.10], "a": null}'          | json      | {"a": null, "b": [1.1]}
            enum('s', 'm')  | 'm'                                 | text      | "m"
            binary(2)       | x'ff00'                             | text      | "ff00"
            text charset latin1 | 'Ærø'                           | text      | "Ærø"
            text charset utf8mb4 collate utf8mb4_bin | ' 😀 '     | text      | " 😀 "
            """;

    @ParameterizedTest
    @EnumSource
    void valuesArriveExactlyAndTheirRowIsFoundAgain(Origin origin) {
        List<String[]> columns = (origin == Origin.POSTGRES ? POSTGRES : MARIADB)
                .lines()
                .map(line -> line.split("\\s*\\| ", -1))
                .toList();
        Pulled pulled = Pulled.declare("'timeZone': 'Asia/Kolkata', 'columns': [{'name': 'id', 'type': 'integer'}"
                + each(columns, ", {'name': 'c%1$d', 'type': '%4$s'}") + "]");
        pulled.sql(
                origin,
                origin == Origin.MARIADB ? "set sql_mode = '', time_zone = '+02:00'" : "select",
                "create table $t (id int, synced int" + each(columns, ", c%1$d %2$s") + ")",
                "insert into $t values (1, 0" + each(columns, ", %3$s") + ")");
        pulled.source(origin.id(), "'table': '$t', 'syncFlag': {'column': 'synced', 'pending': 0, 'done': 1}")
                .expect(201);

        pulled.run("").expect(201);

        JsonNode values = pulled.api().get("/members/1").ok().path("attributes");
        for (int i = 0; i < columns.size(); i++) {
            assertThat(values.path("c" + i)).as(columns.get(i)[0]).isEqualTo(Api.json(columns.get(i)[3]));
        }
        assertThat(origin.column(pulled.named("select synced from $t"))).containsExactly("1");
    }

    @ParameterizedTest
    @CsvSource({"Asia/Kolkata, 2024-03-01 05:30:00", "-03:30, 2024-02-29 20:30:00", "UTC, 2024-03-01 00:00:00"})
    void aPostgresQueryRunsInTheDimensionsZone(String zone, String local) {
        Pulled pulled = Pulled.declare(Pulled.CITIES + ", 'timeZone': '" + zone + "'");
        String query =
                "select 1 as id, timestamptz '2024-03-01Z'::timestamp::text as city where '{\"a\": 1}'::jsonb ? 'a'";
        pulled.query("postgres", query, Map.of()).expect(201);
        pulled.run("").expect(201);

        assertThat(pulled.cities()).containsExactly(local);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            POSTGRES | date        | 'infinity'   | date
            POSTGRES | timestamp   | 'infinity'   | timestamp
            POSTGRES | timestamptz | '-infinity'  | timestamp
            POSTGRES | numeric     | 'NaN'        | decimal
            POSTGRES | numeric     | 1.5          | integer
            MARIADB  | date        | '2020-00-15' | date
            MARIADB  | datetime    | '2020-05-00' | timestamp
            MARIADB  | bigint unsigned | ~0       | integer
            """)
    void aValueThatDoesNotFitFailsTheLoad(Origin origin, String sourceType, String value, String type) {
        Pulled pulled = Pulled.declare("'columns': [{'name': 'id'}, {'name': 'odd', 'type': '" + type + "'}]");
        pulled.sql(
                origin,
                origin == Origin.MARIADB ? "set sql_mode = ''" : "select",
                "create table $t (id int, odd " + sourceType + ")",
                "insert into $t values (1, null), (2, " + value + ")");
        pulled.source(origin.id(), "'table': '$t'").expect(201);

        pulled.run("").refused(ErrorCode.INVALID_VALUE, "Row 2, odd");
        assertThat(pulled.loads("status")).containsExactly("failed");
    }

    private static String each(List<String[]> columns, String format) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> format.formatted(i, columns.get(i)[0], columns.get(i)[1], columns.get(i)[2]))
                .collect(Collectors.joining());
    }
}
