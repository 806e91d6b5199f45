package dev.hindsight.faults;

import static dev.hindsight.testing.Concurrently.meanwhile;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A step of the horizon that loses its connection leaves all as it was, in its followers too. */
@Slow
class CutForgettingTest {

    private final TestService service = TestService.shared();
    private final TestDimension parent = TestDimension.declare("id:integer, city, mail:text:1", "");
    private final TestDimension child = TestDimension.childOf(parent, "town=up.city");

    @ParameterizedTest
    @ValueSource(strings = {"its own versions", "its follower's versions", "its revision"})
    void whenItIsAboutToWrite(String place) throws SQLException {
        parent.full("2024-01-01", "id,city,mail", "1,Oslo,a", "2,Rome,b");
        child.load("2024-01-01", "id,parent", "1,1");
        parent.full("2024-02-01", "id,city,mail", "1,Bern,c");
        List<Object> before = stored();

        try (Hold hold = place.equals("its revision")
                ? Hold.beforeCommitting(service.database())
                : Hold.beforeWriting(service.database(), place.equals("its own versions") ? parent : child)) {
            CompletableFuture<Reply> step = meanwhile(this::forget);
            hold.awaitStopped(1);
            hold.cutStopped();
            step.join().refused(ErrorCode.UNAVAILABLE);
        }

        assertThat(stored()).isEqualTo(before);
        assertThat(forget().ok().get("versions").intValue()).isEqualTo(2);
        assertThat(parent.history()).containsExactly("1 Bern c 2024-02-01 9999-12-31");
        assertThat(stored().toString()).doesNotContain("Oslo", "Rome");
        assertThat(List.of(parent, child)).allMatch(TestDimension::isConsistent);
    }

    private Reply forget() {
        return parent.api().post("/forget?before=2024-03-01&confirm=" + parent.name());
    }

    private List<Object> stored() {
        return Stream.of(parent, child)
                .<Object>map(dimension ->
                        List.of(dimension.api().get("").ok(), dimension.items("/revisions"), dimension.query("""
                        select encode(statement, 'escape') from $store_journal union all select stored::text from $store_version stored
                        union all select stored::text from $store_past stored union all select stored::text from $store_overwrite stored
                        union all select stored::text from $store_retired stored order by 1
                        """)))
                .toList();
    }
}
