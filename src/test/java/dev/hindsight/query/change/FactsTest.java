package dev.hindsight.query.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What keeps a fact table, or a copy of the dimension, right. */
class FactsTest {

    private final TestDimension d = TestDimension.cities();

    /** Few members of many change, so these take the path that does not scan. The random test takes the other. */
    @Test
    void rekeysAndChangesFollowALateLoadAndItsRevert() {
        d.full("2024-01-01", members("1,Oslo"));
        long before = d.full("2024-01-04", members("1,Oslo")).get("revision").longValue();
        JsonNode late = d.full("2024-01-02", members("1,Bern"));
        JsonNode delete = d.load("2024-01-03", "id,_deleted", "1,true");
        assertThat(rekeys(before))
                .containsExactly(
                        "1 2024-01-02 2024-01-03 101",
                        "1 2024-01-03 2024-01-04 -1",
                        "101 2024-01-03 2024-01-04 -1",
                        "1 2024-01-04 null 102");

        d.revert(delete);
        long reverted = d.revert(late).get("revision").longValue();

        // Lookups gave keys 101 and 102 meanwhile.
        assertThat(rekeys(before)).containsExactly("101 2024-01-02 2024-01-04 1", "102 2024-01-04 null 1");
        assertThat(changes(late.get("revision").longValue()))
                .containsExactly("upsert 1", "remove 101 1", "remove 102 1");
        d.load("2024-01-05", "id,city", "500,Riga");
        assertThat(changes(reverted)).containsExactly("upsert 103");
    }

    @Test
    void aKeyThatComesBackAloneIsInTheFeed() {
        d.full("2024-01-01", members("1,Oslo"));
        long gone = d.revert(d.load("2024-01-02", "id,city", "500,Riga"))
                .get("revision")
                .longValue();

        d.load("2024-01-02", "id,city", "500,Riga");

        assertThat(changes(gone)).containsExactly("upsert 101");
    }

    @Test
    void theManualsStatementMendsAFactTable() throws IOException {
        long looked = d.load("2024-01-01", "id,city", "1,Oslo", "2,Rome")
                .get("revision")
                .longValue();
        d.execute(
                "create table $name_sale (customer_key bigint, sold_on date); insert into $name_sale values (1, '2024-01-15'), (1, '2024-02-15'), (2, '2024-02-15')");
        d.load("2024-02-01", "id,city", "1,Bern");
        d.api().post("/members/2/erase");
        String values = d.items("/rekeys?sinceRevision=" + looked).stream()
                .map(rekey -> "(%s, %s::date, %s::date, %s)"
                        .formatted(rekey.get("surrogateKey"), rekey.get("from"), rekey.get("to"), rekey.get("becomes"))
                        .replace('"', '\''))
                .collect(Collectors.joining(", "));
        String statement = Pattern.compile("(?s)UPDATE sale .*?;")
                .matcher(Files.readString(Path.of("docs/querying.md")))
                .results()
                .findFirst()
                .orElseThrow()
                .group();

        d.execute("with rekey (surrogate_key, \"from\", \"to\", becomes) as (values " + values + ") "
                + statement.replace("UPDATE sale", "UPDATE $name_sale sale"));

        assertThat(d.query("select customer_key from $name_sale order by 1")).containsExactly("-1", "1", "3");
    }

    @Test
    void aCopyStartsAfreshOnlyIfRowsShowDifferently() {
        long since = d.load("2024-01-01", "id,city", "1,Oslo").get("revision").longValue();
        d.redefine("", "id:integer, city", "'maxDeletePercent': 5").ok();
        assertThat(d.api()
                        .get("/changes?sinceRevision=" + since)
                        .ok()
                        .get("definitionChanged")
                        .booleanValue())
                .isFalse();

        d.redefine("", "id:integer, city>town", "").ok();

        assertThat(d.api()
                        .get("/changes?sinceRevision=" + since)
                        .ok()
                        .get("definitionChanged")
                        .booleanValue())
                .isTrue();
        assertThat(d.api()
                        .get("/changes?sinceRevision=0")
                        .ok()
                        .get("definitionChanged")
                        .booleanValue())
                .isFalse();
        assertThat(d.api().get("?revision=" + since).ok().at("/columns/1/name").stringValue())
                .isEqualTo("city");
    }

    @Test
    void anOldRevisionIsFilteredByKey() {
        d.load("2024-01-01", "id,city", "1,Oslo", "2,Rome", "3,Riga");
        d.load("2024-01-02", "id,city", "1,Bern");

        assertThat(d.table("/versions?revision=2&filter=id.in.(3,1,9)&filter=city.neq.Riga"))
                .containsExactly("1 Oslo 2024-01-01 9999-12-31");
    }

    @Test
    void sqlShowsWhatWasKnownAtATime() {
        d.load("2024-01-01", "id,city", "1,Oslo");
        JsonNode wrong = d.load("2024-02-01", "id,city", "1,Bern");
        String then = "'" + wrong.get("finishedAt").stringValue() + "'";
        d.revert(wrong);
        d.redefine("", "id:integer, tier, city", "").ok();

        assertThat(d.query("select surrogate_key, city, valid_to from $view_history_known_at(" + then + ") order by 1"))
                .containsExactly("1 Oslo 2024-02-01", "2 Bern 9999-12-31");
        assertThat(d.query("select issued_key, city from $view_keys_known_at(" + then + ") order by 1"))
                .containsExactly("-1 null", "1 Oslo", "2 Bern");
        assertThat(d.query("select * from $view_keys_known_at('infinity') order by 1"))
                .isEqualTo(d.query("select * from $view_keys order by 1"));
        assertThat(d.query("select * from $view_history_known_at('2000-01-01')"))
                .isEmpty();
    }

    @Test
    void whatWasKnownNeedsTheRightToReadTheView() throws SQLException {
        d.load("2024-01-01", "id,city", "1,Oslo");
        d.execute(
                "create role $name; grant $name to current_user; grant usage on schema dimensions to $name; grant select on $view_history to $name");
        try (Connection connection = TestService.shared().database().connect();
                java.sql.Statement sql = connection.createStatement()) {
            sql.execute("set role " + d.name());

            assertThat(sql.executeQuery(d.expand("select city from $view_history_known_at(now())"))
                            .next())
                    .isTrue();
            assertThatThrownBy(() -> sql.execute(d.expand("select * from $view_keys_known_at(now())")))
                    .hasMessageContaining("permission denied");
        }
    }

    private List<String> rekeys(long since) {
        return d.items("/rekeys?sinceRevision=" + since).stream()
                .map(rekey -> rekey.values().stream()
                        .map(value -> value.toString().replace("\"", ""))
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    private List<String> changes(long since) {
        return d.items("/changes?sinceRevision=" + since).stream()
                .map(change -> (change.get("change").stringValue() + " " + change.get("surrogateKey") + " "
                                + change.path("resolvesTo"))
                        .strip())
                .toList();
    }

    private static String[] members(String first) {
        return Stream.concat(
                        Stream.of("id,city", first),
                        IntStream.rangeClosed(2, 100).mapToObj(id -> id + ",Rome"))
                .toArray(String[]::new);
    }
}
