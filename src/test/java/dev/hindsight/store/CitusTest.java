package dev.hindsight.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.hindsight.model.KeyCodec;
import dev.hindsight.model.MemberKey;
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
