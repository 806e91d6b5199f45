package dev.hindsight.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

/** Runs only where the test database is a Citus coordinator with workers. */
class CitusTest {

    @BeforeEach
    void needsACluster() {
        assumeTrue(
                TestService.shared().bean(Sharding.class).isSharded(),
                "HINDSIGHT_TEST_DATABASE_URL names no Citus cluster");
    }

    @Test
    void theTablesAreShardedTogetherAndAMemberIsOnOneShard() {
        TestDimension d = hundredMembers();

        assertThat(
                        d.query(
                                "select count(*), count(distinct colocationid) from pg_dist_partition where starts_with(logicalrelid::text, '$store_')"))
                .containsExactly("8 1");
        assertThat(d.query("explain select * from $store_version where member_key = '\\x" + KeyCodec.encode(List.of(7L))
                        + "'"))
                .anyMatch(line -> line.contains("Task Count: 1"));
    }

    @Test
    void eachShardIsSentItsOwnMembersAlone() {
        TestDimension d = hundredMembers();
        JdbcTemplate jdbc = TestService.shared().bean(JdbcTemplate.class);
        List<MemberKey> members = LongStream.range(0, 100)
                .mapToObj(id -> KeyCodec.encode(List.of(id)))
                .toList();

        Collection<byte[][]> parts =
                TestService.shared().bean(Sharding.class).byShard(jdbc, d.expand("$store_version"), members);

        assertThat(parts).hasSizeGreaterThan(1);
        assertThat(parts.stream().flatMap(Stream::of).map(MemberKey::new)).containsExactlyInAnyOrderElementsOf(members);
        for (byte[][] keys : parts) {
            assertThat(jdbc.queryForList(
                            d.expand("explain select * from $store_version where member_key = any (?)"),
                            String.class,
                            (Object) keys))
                    .anyMatch(line -> line.contains("Task Count: 1"));
        }
    }

    @Test
    void aLoadAndAMembersReadsAskNoShardForAnothersMembers() {
        TestDimension d = TestDimension.declare("id:integer, city, phone:text:1", "");
        d.load("2024-01-01", "id,city,phone", "1,Oslo,555", "2,Lima,111", "3,Pune,222", "4,Rome,333");
        d.load("2024-02-01", "id,phone", "1,777", "2,888");

        try (TestService strict = TestService.start(
                TestService.shared().database(),
                Map.of(
                        "spring.datasource.hikari.connection-init-sql",
                        "set citus.multi_task_query_log_level = error"))) {
            for (String day : List.of("2024-04-01", "2024-03-01")) {
                d.api(strict)
                        .type("text/csv")
                        .post("/loads?effectiveAt=" + day, "id,city,phone\n1,Bern,1\n2,Bern,2\n3,Bern,3\n4,Bern,4\n")
                        .expect(201);
            }
            for (String read : List.of("", "?revision=3", "/versions", "/versions?revision=3", "/observations")) {
                d.api(strict).get("/members/1" + read).expect(200);
            }
            d.api(strict).get("/members").expect(500);
        }
    }

    @Test
    void aReaderWithRightsOnTheTablesKeepsThemThroughEveryRedefinition() {
        TestDimension d = hundredMembers();
        d.execute("grant select on $store_rows to pg_monitor; grant select on $store_version to pg_read_all_stats");

        d.redefine("", "id:integer, city, tier", "").expect(200);
        d.redefine("?allowLoss=true", "id:integer, tier", "").expect(200);

        assertThat(d.query("""
                select grantee::regrole::text from pg_class, aclexplode(relacl)
                where oid = '$store_rows'::regclass and grantee <> relowner
                """)).containsExactlyInAnyOrder("pg_monitor", "pg_read_all_stats");
        assertThat(d.query("select count(*) from $view_current")).containsExactly("100");
    }

    @Test
    void aStarJoinNeverSeesANewParentWithAnOldChild() {
        TestDimension category = TestDimension.declare("id:integer, name", "");
        TestDimension product = TestDimension.childOf(category, "label=up.name");
        category.load("2024-01-01", "id,name", "1,day1");
        product.load("2024-01-01", "id,parent", "1,1", "2,1", "3,1");
        String star = "select distinct name = label from $view_current join dimensions." + category.name()
                + "_current up on up.id = parent";
        // Whatever publishes them, one transaction writes both rows.
        String publishers = """
                select count(distinct published.xmin::text), bool_and(published.revision = dimension.revision)
                from hindsight.published_revision published join hindsight.dimension on id = dimension_id
                where name in ('$name', '%s')
                """.formatted(category.name());

        category.load("2024-01-02", "id,name", "1,day2");
        assertThat(product.query(publishers)).containsExactly("1 true");
        assertThat(product.query(star)).containsExactly("true");

        product.execute("""
                update hindsight.published_revision set revision = revision - 1
                where dimension_id in (select id from hindsight.dimension where name in ('$name', '%s'))
                """.formatted(category.name()));
        assertThat(product.query(star)).containsExactly("true");
        await().until(() ->
                product.query("select distinct label from $view_current").equals(List.of("day2")));
        assertThat(product.query(publishers)).containsExactly("1 true");

        category.redefine("?allowLoss=true", "id:integer, name:text:1", "").expect(200);
        assertThat(product.query(star)).containsExactly("true");
        assertThat(product.query("select distinct label from $view")).containsExactly("day2");
    }

    private static TestDimension hundredMembers() {
        TestDimension d = TestDimension.cities();
        d.api()
                .post(
                        "/loads",
                        IntStream.range(0, 100).mapToObj(id -> Map.of("id", id)).toList())
                .expect(201);
        return d;
    }
}
