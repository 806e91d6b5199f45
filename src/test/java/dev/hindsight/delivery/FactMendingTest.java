package dev.hindsight.delivery;

import static dev.hindsight.delivery.TestFacts.BY_ID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Concurrently;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** After a run, each fact has the key that a lookup gives. */
class FactMendingTest {

    private final TestDimension cities = TestTarget.cities();

    @ParameterizedTest
    @EnumSource
    void factsWithNoKeyGetOneAndFollowALateFileAndItsRevert(TargetDatabase destination) {
        cities.load("2024-01-01", "id,city", "1,Oslo");
        TestFacts facts = TestFacts.sales(cities, destination);
        facts.insert(
                "(1, 1, '2024-01-15', null), (2, 1, '2024-02-15', null), (3, 2, '2024-02-15', null), (4, null, '2024-02-15', null), (5, 1, null, null)");
        facts.list(BY_ID).expect(201);
        assertThat(facts.counts("")).containsExactly("2 0 3");
        assertThat(facts.cities()).containsExactly("Oslo", "Oslo", "-1", "-1", "-1");
        facts.execute("alter table $sale add foreign key (customer_key) references $table (issued_key)");

        JsonNode late = cities.load("2024-02-01", "id,city", "1,Bern", "2,Rome");
        facts.follow();
        assertThat(facts.cities()).containsExactly("Oslo", "Bern", "Rome", "-1", "-1");

        cities.revert(late);
        assertThat(facts.counts("?dryRun=true")).containsExactly("0 2 3");
        assertThat(facts.cities()).containsExactly("Oslo", "Bern", "Rome", "-1", "-1");
        assertThat(facts.target().status()).isEqualTo("behind");
        assertThat(facts.counts("")).containsExactly("0 2 3");
        assertThat(facts.column("customer_key")).containsExactly("1", "1", "-1", "-1", "-1");
        assertThat(facts.counts("")).containsExactly("0 0 3");
    }

    @ParameterizedTest
    @EnumSource
    void aRunThatNobodyAskedForLooksOnlyAtChangedMembersAndNullKeysUntilADayHasPassed(TargetDatabase destination) {
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        TestFacts facts = TestFacts.sales(cities, destination);
        facts.list(BY_ID).expect(201);
        facts.follow();
        facts.insert("(1, 1, '2024-03-01', 2), (2, 2, '2024-03-01', 1), (3, 2, '2024-03-01', null)");

        facts.follow();
        assertThat(facts.cities()).containsExactly("Rome", "Oslo", "Rome");
        cities.load("2024-02-01", "id,city", "1,Bern");
        facts.follow();
        assertThat(facts.cities()).containsExactly("Bern", "Oslo", "Rome");

        facts.execute(
                "update $bookmarks set state = replace(state, 'checkedAt\":\"20', 'checkedAt\":\"19') where table_name = '$name'");
        facts.follow();
        assertThat(facts.cities()).containsExactly("Bern", "Rome", "Rome");
    }

    @ParameterizedTest
    @EnumSource
    void withoutMemberColumnsAFactStaysWithItsKeysMemberAndAMissKeepsItsKey(TargetDatabase destination) {
        cities.load("2024-02-01", "id,city", "1,Oslo");
        TestFacts facts = TestFacts.create(cities, destination, "sold_on date, customer_key int");
        facts.insert(
                "(1, '2024-01-15', 1), (2, '2024-02-15', 1), (3, '2024-03-15', 1), (4, '2024-03-15', null), (5, '2024-03-15', 99)");
        facts.list("'keyColumn': 'customer_key', 'asOfColumn': 'sold_on'").expect(201);
        assertThat(facts.counts("")).containsExactly("0 0 3");

        cities.load("2024-03-01", "id,city", "1,Bern");
        facts.follow();
        assertThat(facts.cities()).containsExactly("Oslo", "Oslo", "Bern", "null", "99");
        cities.load("2024-01-01", "id,city", "1,Rome");
        facts.follow();
        assertThat(facts.cities()).containsExactly("Rome", "Oslo", "Bern", "null", "99");
    }

    @ParameterizedTest
    @EnumSource
    void aNewlyListedTableKeepsItsKeysUntilTheLossIsAllowed(TargetDatabase destination) {
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        TestFacts facts = TestFacts.sales(cities, destination);
        facts.insert("(1, 1, '2023-12-31', 7), (2, 1, '2024-01-15', 2), (3, 2, '2024-01-15', -1)");
        facts.list(BY_ID + ", 'since': '2024-01-01'").expect(201);

        assertThat(facts.counts("?dryRun=true")).containsExactly("1 1 0");
        assertThat(facts.target().column("select table_name from information_schema.tables where table_name = '$name'"))
                .isEmpty();
        facts.run("")
                .refused(
                        ErrorCode.INCOMPATIBLE_DEFINITION,
                        "1 of its facts",
                        "key 2 at 2024-01-15 would become 1",
                        "allowLoss=true");
        assertThat(facts.target().status()).isEqualTo("failed");
        assertThat(facts.column("customer_key")).containsExactly("7", "2", "-1");

        assertThat(facts.counts("?allowLoss=true")).containsExactly("1 1 0");
        assertThat(facts.column("customer_key")).containsExactly("7", "1", "2");

        facts.execute("drop table $table", "update $sale set customer_key = 2");
        facts.list(BY_ID + ", 'since': '2024-01-02'").ok();
        assertThat(facts.counts("")).containsExactly("0 1 0");
        facts.list(BY_ID).ok();
        facts.run("").refused(ErrorCode.INCOMPATIBLE_DEFINITION, "key 2 at 2023-12-31 would become -1");
    }

    @ParameterizedTest
    @EnumSource
    void twoRolesInAPartitionedTableAreMendedThroughARedefinitionAndAnErasure(TargetDatabase destination) {
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        var facts = new TestFacts(new TestTarget(cities, destination, "keys"));
        String table =
                "create table $sale (n int, bill_to int, ship_to int, sold_on date, bill_key bigint, ship_key bigint) partition by ";
        if (destination == TargetDatabase.POSTGRES) {
            facts.execute(
                    table + "range (sold_on)",
                    "create table $sale_a partition of $sale for values from (minvalue) to ('2024-03-01')",
                    "create table $sale_b partition of $sale default");
        } else {
            facts.execute(
                    table
                            + "range columns (sold_on) (partition a values less than ('2024-03-01'), partition b values less than (maxvalue))");
        }
        facts.insert("(1, 1, 2, '2024-01-15', null, null), (2, 2, 1, '2024-03-15', null, null)");
        facts.list(
                        "'keyColumn': 'bill_key', 'asOfColumn': 'SOLD_ON', 'memberColumns': ['bill_to']",
                        "'keyColumn': 'ship_key', 'asOfColumn': 'sold_on', 'memberColumns': ['ship_to']")
                .expect(201);
        assertThat(facts.counts("")).containsExactly("2 0 0", "2 0 0");

        cities.load("2024-02-01", "id,city", "1,Bern");
        cities.redefine("", "id>code:integer, city, phone", "").ok();
        facts.follow();
        assertThat(facts.cities("bill_key")).containsExactly("Oslo", "Rome");
        assertThat(facts.cities("ship_key")).containsExactly("Rome", "Bern");

        cities.api().post("/members/1/erase").ok();
        facts.follow();
        assertThat(facts.cities("ship_key")).containsExactly("Rome", "-1");
    }

    @ParameterizedTest
    @EnumSource
    void factsThatKnowAnotherIdFollowItThroughRenamesAndRefuseAnAmbiguousOne(TargetDatabase destination) {
        TestDimension shops = TestDimension.declare(TestTarget.SERVICE, "id:integer, city, code:integer", "");
        shops.load("2024-01-01", "id,city,code", "1,Oslo,7", "2,Rome,8");
        TestFacts facts = TestFacts.sales(shops, destination);
        facts.insert("(1, 7, '2024-01-15', null), (2, 7, '2024-02-15', null), (3, 8, '2024-02-15', null)");
        facts.list(BY_ID + ", 'by': ['code']").expect(201);
        assertThat(facts.counts("?dryRun=true")).containsExactly("3 0 0");
        facts.follow();

        shops.load("2024-02-01", "id,city,code", "1,Oslo,9", "2,Rome,7");
        facts.follow();
        assertThat(facts.cities()).containsExactly("Oslo", "Rome", "-1");

        shops.redefine("", "id:integer, city, code>shop_id:text", "").ok();
        assertThat(facts.run("").ok().at("/facts/0/by").toString()).isEqualTo("[\"shop_id\"]");
        assertThat(facts.cities()).containsExactly("Oslo", "Rome", "-1");

        shops.load("2024-02-10", "id,city,shop_id", "3,Nice,7");
        assertThatThrownBy(facts::follow).hasMessageContaining("'7' at 2024-02-15");
        facts.run("").refused(ErrorCode.AMBIGUOUS_MATCH, "'7'");
    }

    @ParameterizedTest
    @EnumSource
    @Slow
    void severalDimensionsMendTwoTablesAtOnceWithoutADeadlock(TargetDatabase destination) {
        List<TestDimension> dimensions = List.of(cities, TestTarget.cities(), TestTarget.cities());
        TestFacts shared =
                TestFacts.create(cities, destination, "id int, sold_on date, key_0 bigint, key_1 bigint, key_2 bigint");
        shared.insert(IntStream.range(0, 200)
                .mapToObj(n -> "(%d, %d, '2024-06-01', null, null, null)".formatted(n, n % 2))
                .collect(Collectors.joining(", ")));
        shared.execute("create table $sale_2 as select * from $sale order by n desc");
        List<TestFacts> all = new ArrayList<>();
        for (TestDimension dimension : dimensions) {
            var facts = new TestFacts(new TestTarget(dimension, destination, "keys"));
            List<String> listings = Stream.of("", "_2")
                    .map(suffix ->
                            "{'table': '%s', 'keyColumn': 'key_%d', 'asOfColumn': 'sold_on', 'memberColumns': ['id']}"
                                    .formatted(shared.table() + suffix, all.size()))
                    .sorted(all.size() == 1 ? Comparator.reverseOrder() : Comparator.naturalOrder())
                    .toList();
            facts.declare("'facts': " + listings).expect(201);
            facts.follow();
            shared.execute("alter table $sale add foreign key (key_%d) references %s (issued_key)"
                    .formatted(all.size(), facts.target().table()));
            all.add(facts);
        }

        for (int day = 1; day <= 4; day++) {
            for (TestDimension dimension : dimensions) {
                dimension
                        .redefine("", "id:integer, city" + (day < 3 ? "" : ", phone"), "")
                        .ok();
                dimension.load("2024-01-0" + day, "id,city", "0,Oslo " + day, "1,Rome " + day);
            }
            List<String> expected = Collections.nCopies(2, day == 1 ? "200 0 0" : "0 200 0");
            all.stream()
                    .map(facts -> Concurrently.meanwhile(() -> facts.counts("")))
                    .toList()
                    .forEach(run -> assertThat(run.join()).isEqualTo(expected));
        }
        assertThat(shared.target().column("select distinct concat(id, key_0, key_1, key_2) from " + shared.table()))
                .containsExactlyInAnyOrder("0777", "1888");
    }

    @ParameterizedTest
    @EnumSource
    void aRunThatNobodyAskedForGivesWayToATransactionThatHasLockedAFact(TargetDatabase destination)
            throws SQLException {
        cities.load("2024-01-01", "id,city", "1,Oslo");
        TestFacts facts = TestFacts.sales(cities, destination);
        facts.insert("(1, 1, '2024-03-01', null)");
        facts.list(BY_ID).expect(201);

        try (Connection job = destination.database().connect();
                var statement = job.createStatement()) {
            job.setAutoCommit(false);
            statement.execute("update " + facts.table() + " set n = 2");
            assertThatThrownBy(facts::follow)
                    .hasMessageContainingAll("_sale.customer_key could not be mended", "timeout");
            job.commit();
        }
        facts.follow();
        assertThat(facts.cities()).containsExactly("Oslo");
    }

    @Test
    void aRedefinitionInMariaDbLeavesAnOpenTransactionOnTheFactsAlone() throws SQLException {
        cities.load("2024-01-01", "id,city", "1,Oslo");
        TestFacts facts = TestFacts.sales(cities, TargetDatabase.MARIADB);
        facts.execute("create index by_key on $sale (customer_key)");
        facts.list(BY_ID).expect(201);
        facts.follow();
        cities.redefine("", "id:integer, city, phone", "").ok();

        try (Connection job = TargetDatabase.MARIADB.database().connect();
                var statement = job.createStatement()) {
            job.setAutoCommit(false);
            statement.execute("insert into " + facts.table() + " values (1, 1, '2024-03-01', 1)");
            facts.run("").ok();
            job.commit();
        }
        assertThat(facts.cities()).containsExactly("Oslo");
    }

    @Test
    void aTimeThatMariaDbWouldUpdateByItselfStays() {
        cities.load("2024-01-01", "id,city", "1,Oslo");
        TestFacts facts = TestFacts.create(
                cities,
                TargetDatabase.MARIADB,
                "customer_id int, sold_on datetime on update current_timestamp, customer_key bigint");
        facts.insert("(1, 1, '2024-01-15 10:00:00', null), (2, 1, '2024-03-00', null)");
        facts.list(BY_ID).expect(201);

        assertThat(facts.counts("")).containsExactly("1 0 1");
        assertThat(facts.column("cast(sold_on as char)")).containsExactly("2024-01-15 10:00:00", "2024-03-00 00:00:00");
        assertThat(facts.cities()).containsExactly("Oslo", "-1");
    }
}
