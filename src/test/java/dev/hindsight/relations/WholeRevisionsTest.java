package dev.hindsight.relations;

import static dev.hindsight.testing.Concurrently.meanwhile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.hindsight.store.Sharding;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import tools.jackson.databind.JsonNode;

/** SQL readers see one whole revision or another. One server gives that for free, and Citus does not. */
class WholeRevisionsTest {

    private static final int MEMBERS = 40;
    private static final List<String> RELATIONS =
            List.of("", "_current", "_history", "_snapshots", "_keys", "_latest", "_as_of('2030-01-01')");

    private static final String UNPUBLISH = """
            update hindsight.published_revision set revision = revision - 1
            where dimension_id = (select id from hindsight.dimension where name = '$name')
            """;

    private final TestDimension d = TestDimension.cities();

    @Slow
    @Test
    void readersNeverSeePartOfALoadOrOfARevert() {
        moveEveryone(0);
        var writing = new AtomicBoolean(true);
        // Each load moves every member, so in a whole revision all members have the same rows.
        List<CompletableFuture<Set<String>>> readers = RELATIONS.stream()
                .map(relation -> readWhile(writing, """
                        select count(*) || ' members, ' || count(distinct cities) || ' history'
                        from (select array_agg(city order by city) as cities from $view%s
                              where id is not null group by id) members
                        """.formatted(relation)))
                .toList();

        try {
            for (int day = 1; day <= 12; day++) {
                JsonNode load = moveEveryone(day);
                assertThat(d.query("select distinct city from $view_current")).containsExactly("city" + day);
                if (day % 3 == 0) {
                    d.revert(load);
                }
            }
        } finally {
            writing.set(false);
        }

        assertThat(readers)
                .allSatisfy(seen -> assertThat(seen.join()).containsExactly(MEMBERS + " members, 1 history"));
    }

    @Test
    void aRepeatableReadTransactionKeepsItsRevision() throws SQLException {
        moveEveryone(0);
        d.revert(moveEveryone(1));
        JsonNode revertedLater = moveEveryone(2);
        try (Connection connection = TestService.shared().database().connect()) {
            connection.setAutoCommit(false);
            connection.setReadOnly(true);
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            var reader = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
            List<Set<Map<String, Object>>> before = everyRelation(reader);

            d.revert(revertedLater);
            moveEveryone(1);
            moveEveryone(3);

            assertThat(everyRelation(reader)).isEqualTo(before);
            connection.commit();
            assertThat(everyRelation(reader)).doesNotContainAnyElementsOf(before);
        }
    }

    /** Citus plans each of these in another way, and can refuse a view in one that it takes in the others. */
    @Test
    void theRelationsWorkInQueriesOfAnyShape() {
        moveEveryone(0);
        d.execute("create table public.$name_facts as select 1::bigint as id");

        for (String relation : RELATIONS) {
            for (String query : List.of(
                    "select city from %s where id = 1 order by 1 limit 1",
                    "select city from public.$name_facts join %s d using (id)",
                    "select city from public.$name_facts left join %s d using (id)",
                    "select 'city0' from public.$name_facts where id in (select id from %s)",
                    "select distinct a.city from %1$s a join %1$s b using (city)",
                    "select city from %1$s where id = 1 union select city from %1$s where id = 2")) {
                String sql = query.formatted("$view" + relation);
                assertThat(d.query(sql)).as(sql).containsExactly("city0");
            }
        }
    }

    @Test
    void onCitusAMergeShowsOnlyOnceItsRevisionIsPublished() throws SQLException {
        assumeSharded();
        d.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        d.merge("2024-02-01", "id,_into_id", "2,1");
        String city = d.expand("select city from $view_latest where issued_key = 2");

        try (Connection connection = TestService.shared().database().connect()) {
            connection.setAutoCommit(false);
            var reader = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
            assertThat(reader.queryForList(city, String.class)).containsExactly("Oslo");
            reader.execute(d.expand(UNPUBLISH));
            assertThat(reader.queryForList(city, String.class)).containsExactly("Rome");
        }
    }

    @Test
    void onCitusARevisionThatItsWriterDidNotPublishIsPublishedLater() {
        assumeSharded();
        moveEveryone(0);
        moveEveryone(1);

        d.execute(UNPUBLISH);

        await().until(() -> d.query("select distinct city from $view_current").equals(List.of("city1")));
    }

    private JsonNode moveEveryone(int day) {
        Stream<String> rows = IntStream.range(0, MEMBERS).mapToObj(id -> id + ",city" + day);
        return d.full(
                LocalDate.of(2024, 1, 1).plusDays(day).toString(),
                Stream.concat(Stream.of("id,city"), rows).toArray(String[]::new));
    }

    private List<Set<Map<String, Object>>> everyRelation(JdbcTemplate reader) {
        return RELATIONS.stream()
                .map(relation -> Set.copyOf(reader.queryForList(d.expand("select * from $view" + relation))))
                .toList();
    }

    /** Gives the different answers that the query had. */
    private CompletableFuture<Set<String>> readWhile(AtomicBoolean writing, String query) {
        return meanwhile(() -> {
            Set<String> answers = new TreeSet<>();
            do {
                answers.addAll(d.query(query));
            } while (writing.get());
            return answers;
        });
    }

    private static void assumeSharded() {
        assumeTrue(
                TestService.shared().bean(Sharding.class).isSharded(),
                "HINDSIGHT_TEST_DATABASE_URL names no Citus cluster");
    }
}
