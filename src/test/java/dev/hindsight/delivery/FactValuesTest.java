package dev.hindsight.delivery;

import static dev.hindsight.delivery.TestFacts.BY_ID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestDimension;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A fact's time and member are read as a lookup reads them, whatever their columns' types. */
class FactValuesTest {

    private static final String TIMES = """
            day         | date                 | '2024-03-30' | '2024-03-31'
            second      | date                 | '2024-03-30' | '2024-03-31'
            day         | int                  | 20240330     | 20240331
            microsecond | numeric(8)           | 20240330     | 20240331
            day         | timestamp/datetime   | '2024-03-30 23:59:59' | '2024-03-31 00:00:00'
            second      | timestamp/datetime   | '2024-03-31 03:29:59' | '2024-03-31 02:30:00'
            day         | timestamptz/timestamp | '2024-03-30 22:59:59' | '2024-03-30 23:00:00'
            second      | timestamptz/timestamp | '2024-03-31 01:29:59' | '2024-03-31 01:30:00'
            """;

    private static final String MEMBERS = """
            'type': 'text'                        | varchar(20)      | Ab       | 'Ab'     | 'ab'
            'type': 'text'                        | text             | Ab       | 'Ab'     | 'Ab '
            'type': 'text'                        | char(5)          | Ab       | 'Ab'     | 'Äb'
            'type': 'text'                        | int              | 7        | 7        | 8
            'type': 'text'                        | numeric(9,1)     | 7        | 7.0      | 7.2
            'type': 'text'                        | uuid             | 0a0a0a0a-0a0a-4a0a-8a0a-0a0a0a0a0a0a | '0a0a0a0a-0a0a-4a0a-8a0a-0a0a0a0a0a0a' | '0a0a0a0a-0a0a-4a0a-8a0a-0a0a0a0a0a0b'
            'type': 'text', 'letterCase': 'upper' | varchar(20)      | Straße é | 'straße É' | 'strasse e'
            'type': 'text', 'letterCase': 'lower' | varchar(20)      | ΟΔΟΣ İ   | 'ΟΔΟΣ İ' | 'οδοσ i'
            'type': 'integer'                     | numeric(9,1)     | 7        | 7.0      | 7.2
            'type': 'integer'                     | numeric(20)      | 7        | 7        | 89470000000000000001
            'type': 'text'                        | numeric(20)      | 89470000000000000001 | 89470000000000000001 | 89470000000000000002
            'type': 'decimal'                     | numeric(9,2)     | 7.5      | 7.50     | 7.51
            'type': 'boolean'                     | boolean          | true     | true     | false
            'type': 'date'                        | date             | 2024-01-01 | '2024-01-01' | '2024-01-02'
            'type': 'timestamp'                   | timestamp/datetime | 2024-01-01T10:00:00Z | '2024-01-01 11:00:00' | '2024-01-01 10:00:00'
            """;

    static Stream<Arguments> times() {
        return onEach(TIMES);
    }

    static Stream<Arguments> members() {
        return onEach(MEMBERS);
    }

    /** The member moves at 03:30 in Oslo, half an hour after the clocks went forward. */
    @ParameterizedTest
    @MethodSource("times")
    void theLastTimeBeforeAChangeAndTheFirstAfterIt(
            TargetDatabase destination, String grain, String type, String before, String after) {
        TestDimension cities = TestDimension.declare(
                TestTarget.SERVICE,
                "id:integer, city",
                "'timeZone': 'Europe/Oslo', 'validTo': 'inclusive', 'grain': '" + grain + "'");
        cities.load("2024-01-01", "id,city", "1,Oslo");
        TestFacts facts = TestFacts.create(
                cities, destination, "customer_id int, sold_on " + type.replace('/', '|') + ", customer_key bigint");
        facts.execute((destination == TargetDatabase.POSTGRES
                        ? "set time zone 'UTC';"
                        : "set statement time_zone = '+00:00' for")
                + " insert into $sale values (1, 1, %s, null), (2, 1, %s, null)".formatted(before, after));
        facts.list(BY_ID + ", 'since': '2024-03-30'").expect(201);
        assertThat(facts.counts("")).containsExactly("2 0 0");

        cities.load("2024-03-31T01:30:00Z", "id,city", "1,Bern");
        facts.follow();
        assertThat(facts.cities()).containsExactly("Oslo", "Bern");
    }

    @ParameterizedTest
    @MethodSource("members")
    void aMembersOwnValueMatchesAndANearOneDoesNot(
            TargetDatabase destination, String column, String type, String key, String own, String near) {
        TestDimension dimension = TestDimension.declare(
                TestTarget.SERVICE,
                "id, city",
                "'timeZone': 'Europe/Oslo', 'columns': [{'name': 'id', " + column + "}, {'name': 'city'}]");
        TestFacts facts = TestFacts.create(
                dimension,
                destination,
                "customer_id " + type.replace('/', '|') + ", sold_on date, customer_key numeric(12)");
        facts.insert("(1, %s, '2024-02-01', null), (2, %s, '2024-02-01', null)".formatted(own, near));
        facts.list(BY_ID).expect(201);
        assertThat(facts.counts("")).containsExactly("0 0 2");

        dimension.load("2024-01-01", "id,city", key + ",Oslo");
        facts.follow();
        assertThat(facts.cities()).containsExactly("Oslo", "-1");
    }

    @ParameterizedTest
    @EnumSource
    void anIntegerThatIsNoDateIsAMiss(TargetDatabase destination) {
        TestDimension cities = TestTarget.cities();
        cities.load("2024-01-01", "id,city", "1,Oslo");
        TestFacts facts = TestFacts.create(cities, destination, "customer_id int, sold_on bigint, customer_key bigint");
        List<String> times =
                List.of("20240229", "99991231", "20250229", "20240300", "20241301", "-1", "240301", "99999999999");
        times.forEach(time -> facts.insert("(%d, 1, %s, null)".formatted(times.indexOf(time), time)));
        facts.list(BY_ID + ", 'since': '2024-01-01'").expect(201);

        assertThat(facts.counts("")).containsExactly("2 0 6");
        assertThat(facts.cities()).startsWith("Oslo", "Oslo");
    }

    @ParameterizedTest
    @EnumSource
    void anOpenVersionOutlastsTheEndOfTimeAndOneThatEndsThenDoesNot(TargetDatabase destination) {
        TestDimension cities =
                TestDimension.declare(TestTarget.SERVICE, "id:integer, city", "'endOfTime': '2030-01-01'");
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome", "3,Nice");
        cities.load("2024-02-01", "id,city,_deleted", "2,Bern,", "3,,true");
        cities.redefine("", "id:integer, city", "'endOfTime': '2024-02-01'").ok();
        TestFacts facts = TestFacts.sales(cities, destination);
        facts.insert("(1, 1, '2024-03-01', null), (2, 2, '2024-03-01', null), (3, 3, '2024-03-01', null)");

        for (String by : List.of("", ", 'by': ['id']")) {
            facts.list(BY_ID + by);
            facts.run("").ok();
            assertThat(facts.cities()).containsExactly("Oslo", "Bern", "-1");
        }
    }

    @ParameterizedTest
    @EnumSource
    void blankMatchesNullInANullablePartOfTheKey(TargetDatabase destination) {
        TestDimension sizes = TestDimension.declare(
                TestTarget.SERVICE,
                "id, city",
                "'key': ['id', 'size'], 'columns': [{'name': 'id'}, {'name': 'size', 'nullable': true}, {'name': 'city'}]");
        TestFacts facts = TestFacts.create(
                sizes, destination, "id varchar(9), size varchar(9), sold_on date, customer_key bigint");
        facts.insert(
                "(1, 'a', null, '2024-03-01', null), (2, 'a', ' \t', '2024-03-01', null), (3, 'a', 'L', '2024-03-01', null), (4, null, 'L', '2024-03-01', null)");
        facts.list("'keyColumn': 'customer_key', 'asOfColumn': 'sold_on', 'memberColumns': ['id', 'size']")
                .expect(201);
        facts.follow();

        sizes.load("2024-01-01", "id,size,city", "a,,Oslo", "a,L,Rome");
        facts.follow();
        assertThat(facts.cities()).containsExactly("Oslo", "Oslo", "Rome", "-1");
    }

    @ParameterizedTest
    @EnumSource
    void aVersionFromTheFirstDayOfAllIsFollowed(TargetDatabase destination) {
        TestDimension cities = TestTarget.cities();
        TestFacts facts = TestFacts.sales(cities, destination);
        facts.insert("(1, 1, '2024-03-01', null)");
        facts.list(BY_ID).expect(201);
        facts.follow();

        cities.load("0001-01-01", "id,city", "1,Oslo");
        facts.follow();
        assertThat(facts.cities()).containsExactly("Oslo");
    }

    private static Stream<Arguments> onEach(String table) {
        return Stream.of(TargetDatabase.values())
                .flatMap(destination -> table.lines()
                        .map(line -> Arguments.of(Stream.concat(
                                        Stream.of(destination),
                                        Stream.of(line.split("\\|", -1)).map(String::strip))
                                .toArray())));
    }
}
