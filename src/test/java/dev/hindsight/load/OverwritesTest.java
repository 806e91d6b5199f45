package dev.hindsight.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.hindsight.store.Sharding;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Values that all of a member's versions share are stored once, and read as if each version had them. */
class OverwritesTest {
    private static final String COLUMNS = "id:integer, city, phone:text:1";

    private final TestDimension customers = TestDimension.declare(COLUMNS, "");

    @BeforeEach
    void moveTwice() {
        customers.load("2024-01-01", "id,city,phone", "1,Oslo,555", "2,Lima,111");
        customers.load("2024-02-01", "id,city", "1,Bern");
        customers.load("2024-03-01", "id,city", "1,Rome");
    }

    @Test
    void aLargeSharedValueIsNotCopiedIntoVersionsThatAreOnlyRenumbered() {
        TestDimension d = TestDimension.declare("id:integer, city, note:text:1", "");
        d.load(
                "2024-01-01",
                IntStream.range(0, 50)
                        .mapToObj(day -> "1,city %d,small,%s"
                                .formatted(day, LocalDate.of(2024, 2, 1).plusDays(day)))
                        .collect(Collectors.joining("\n", "id,city,note,_effective_at\n", "")));
        d.load("2024-06-01", "id,note", "1," + "x".repeat(100_000));

        JsonNode earlier = d.load("2024-01-01", "id,city", "1,Oslo");
        assertThat(d.query("select max(version_number), min(length(note)) from $view"))
                .containsExactly("51 100000");
        d.revert(earlier);

        assertThat(d.query("select max(version_number), min(length(note)) from $view"))
                .containsExactly("50 100000");
        assertThat(d.query("""
                        select count(*) < 5 from (select value_3 from $store_version union all select value_3 from $store_past) stored
                        where length(value_3) = 100000
                        """)).containsExactly("true");
    }

    @Test
    void aChangeIsOneRowHoweverManyVersionsShowIt() {
        List<String> stored =
                customers.query("select version::text from $store_version version order by surrogate_key");
        JsonNode report = customers.load("2024-04-01", "id,phone", "1,777");

        assertThat(report.at("/versions/changed").intValue()).isEqualTo(3);
        assertThat(customers.query("select version::text from $store_version version order by surrogate_key"))
                .isEqualTo(stored);
        assertThat(customers.query("select count(*) from $store_overwrite")).containsExactly("1");
        assertThat(customers.query("select city, phone from $view order by id, valid_from"))
                .containsExactly("Oslo 777", "Bern 777", "Rome 777", "Lima 111");
        assertThat(customers.query("select count(distinct row_updated_at) from $view where id = 1"))
                .containsExactly("1");
    }

    @Test
    void filtersAndLookupsSeeTheValueOfTheirRevision() {
        long before = customers
                .load("2024-04-01", "id,phone", "1,777")
                .get("revision")
                .longValue();
        customers.load("2024-05-01", "id,phone", "1,888");

        assertThat(customers.table("/versions?filter=phone.eq.888")).hasSize(3);
        assertThat(customers.table("/versions?filter=phone.eq.777")).isEmpty();
        assertThat(customers.table("/versions?filter=phone.eq.777&revision=" + before))
                .hasSize(3);
        assertThat(phoneOfAFact("")).endsWith(",888");
        assertThat(phoneOfAFact("&revision=" + before)).endsWith(",777");
    }

    @Test
    void membersThatAreNamedTogetherShowTheirOwnValues() {
        long before = customers
                .load("2024-04-01", "id,phone", "1,777", "2,222")
                .get("revision")
                .longValue();
        customers.load("2024-05-01", "id,phone", "1,888");

        assertThat(customers.items("/versions?filter=id.in.(1,2)&revision=" + before))
                .map(version -> version.at("/attributes/phone").stringValue())
                .containsExactly("777", "777", "777", "222");
    }

    @Test
    void oldRevisionsReadTheSameAfterTheColumnIsVersioned() {
        long first = customers
                .load("2024-04-01", "id,phone", "1,777")
                .get("revision")
                .longValue();
        long second = customers
                .load("2024-05-01", "id,phone", "1,888")
                .get("revision")
                .longValue();
        List<List<JsonNode>> before = versionsAt(first - 1, first, second);

        customers.redefine("?allowLoss=true", "id:integer, city, phone", "").ok();

        assertThat(versionsAt(first - 1, first, second)).isEqualTo(before);
        assertThat(customers.query("select surrogate_key, city, phone from $view where id = 1 order by valid_from"))
                .containsExactly("1 Oslo 555", "3 Bern 555", "4 Rome 555", "5 Rome 777", "6 Rome 888");
    }

    @Test
    void aDeleteOnTheDayOfAChangeUncoversTheValueBefore() {
        customers.load("2024-04-01T08:00:00Z", "id,phone", "1,777");
        customers.load("2024-04-01T09:00:00Z", "id,_deleted", "1,true");

        assertThat(customers.query("select distinct phone from $view where id = 1"))
                .containsExactly("555");
    }

    @Test
    void aMemberThatLostAllItsVersionsComesBackWithoutItsOverwrite() {
        JsonNode came = customers.load("2024-04-01", "id,city,phone", "3,Pune,222");
        JsonNode changed = customers.load("2024-05-01", "id,phone", "3,333");
        customers.revert(came);
        customers.revert(changed);
        customers.load("2024-06-01", "id,city,phone", "3,Pune,444");

        assertThat(customers.query("select phone from $view where id = 3")).containsExactly("444");
    }

    @Test
    void aQueryThatReadsNoSharedValueJoinsNothing() {
        assumeThat(TestService.shared().bean(Sharding.class).isSharded()).isFalse();

        assertThat(customers.query("explain select city from $view")).noneMatch(step -> step.contains("overwrite"));
        assertThat(customers.query("explain select phone from $view")).anyMatch(step -> step.contains("overwrite"));
    }

    private List<List<JsonNode>> versionsAt(long... revisions) {
        return LongStream.of(revisions)
                .mapToObj(revision -> customers.items("/versions?revision=" + revision))
                .toList();
    }

    private String phoneOfAFact(String options) {
        return customers
                .api()
                .type("text/csv")
                .accept("text/csv")
                .post("/lookups?asOfColumn=day&include=phone" + options, "id,day\n1,2024-01-15\n")
                .expect(200)
                .text()
                .strip();
    }
}
