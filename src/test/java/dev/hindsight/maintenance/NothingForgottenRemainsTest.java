package dev.hindsight.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Plants a marker of its own in each place that a value can reach, moves the horizon past them, and searches two whole databases. */
@Slow
class NothingForgottenRemainsTest {

    private static final TestDatabase WAREHOUSE = TestDatabase.fresh();
    private static final TestService SERVICE = TestService.start(TestDatabase.fresh(), settings());
    private static final String HEADER = "id,one,two,three,six,size";
    private static final String STAYS = "kept,Kept1,Kept2,Kept3,Kept6,1";
    private static final Pattern MARKER = Pattern.compile("\\$\\w+");

    private final String suffix = "Zz" + UUID.randomUUID().toString().substring(0, 8);
    private final Set<String> planted = new TreeSet<>();
    private final TestDimension people =
            TestDimension.declare(SERVICE, "id, one:text:1, two:text:2, three:text:3, six:text:6, size:integer", "");
    private final TestDimension child =
            TestDimension.declare(SERVICE, "id:integer, parent, near=up.two, latest=up.one:text:6", people.asParent());
    private final TestDimension grandchild = TestDimension.childOf(child, "far=up.near::3, farther=up.near");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-03-01",
                "2023-12-01 2024-01-01 2024-01-03 2024-01-05 2024-01-20 2024-02-01 2024-02-15 2024-03-01"
            })
    void afterOneHorizonOrAfterSeveral(String horizons) {
        child.load("2024-01-01", "id,parent", "1,kept");
        grandchild.load("2024-01-01", "id,parent", "1,1");
        plantInLoads();
        Stream.of(people, child, grandchild)
                .forEach(dimension -> dimension
                        .api()
                        .put(
                                "/targets/copy",
                                Map.of(
                                        "connection",
                                        "warehouse",
                                        "table",
                                        "public." + dimension.name(),
                                        "relation",
                                        "history"))
                        .expect(201));
        runTargets();
        DatabaseDump before = DatabaseDump.of(SERVICE.database());
        assertThat(planted)
                .allSatisfy(
                        marker -> assertThat(before.holding(marker)).as(marker).isNotEmpty());
        assertThat(before.holding(suffix))
                .contains(
                        "journal", "version", "past", "overwrite_replaced", "rejected_row", "load", "fingerprint_page");
        assertThat(DatabaseDump.of(WAREHOUSE).holding(suffix)).hasSize(3);

        for (String horizon : horizons.split(" ", -1)) {
            people.api()
                    .post("/forget?before=" + horizon + "&confirm=" + people.name())
                    .ok();
        }
        runTargets();

        for (DatabaseDump dump : List.of(DatabaseDump.of(SERVICE.database()), DatabaseDump.of(WAREHOUSE))) {
            assertThat(planted)
                    .allSatisfy(marker ->
                            assertThat(dump.holding(marker)).as(marker).isEmpty());
        }
        assertThat(people.history()).containsExactly("kept Kept1 Kept2 Kept3 Kept6 1 2024-02-01 9999-12-31");
        assertThat(List.of(people, child, grandchild)).allMatch(TestDimension::isConsistent);
    }

    private void plantInLoads() {
        send("effectiveAt=2024-01-01", row("SetAside"), "$SetAsideKey,,,,,1");
        send("mode=reload&effectiveAt=2024-01-01", row("Reloaded"));
        send("mode=full&effectiveAt=2024-01-02", row("Superseded"), "$SupersededKey,,,,,1");
        send("mode=full&effectiveAt=2024-01-02", row("Listed"), "$GoneKey,$Gone1,$Gone2,,,1");
        people.revert(send("effectiveAt=2024-01-03", row("Reverted"), "$RevertedKey,,,,,1"));
        people.revert(send("mode=full&effectiveAt=2024-01-04", row("RevertedFull")));
        send("effectiveAt=2024-01-05&maxRejects=9", row("Row"), "$RejectedKey,$Rejected,,,,many");
        people.post("effectiveAt=2024-01-06", HEADER, plant("kept,,,,,$Failed")).expect(422);
        people.post("mode=correction&effectiveAt=2024-01-07", "id,two,_valid_to", plant("kept,$Corrected,2024-01-09"))
                .expect(201);
        people.post("mode=import", "id,two,valid_from,valid_to", plant("$ImportedKey,$Imported,2023-01-01,2023-02-01"))
                .expect(201);
        people.post("", "id,two,_effective_at,_sequence", plant("kept,$Sequenced,2024-01-10,7"))
                .expect(201);
        send("mode=full&effectiveAt=2024-01-15", row("Later"), "$GoneKey,$Gone3,,,,1", "$MemoKey,,,,,1");
        send("mode=full&effectiveAt=2024-02-01", STAYS, "$MemoKey,,,,,1");
        people.post("effectiveAt=2024-02-10", "id,_deleted", plant("$MemoKey,true"))
                .expect(201);
    }

    private static String row(String place) {
        return "kept,$%1$s1,$%1$s2,$%1$s3,$%1$s6,1".formatted(place);
    }

    private JsonNode send(String query, String... rows) {
        return people.post(query + "&allowMassDelete=true", HEADER, plant(String.join("\n", rows)))
                .expect(201)
                .json();
    }

    /** Makes a marker of each word that starts with a dollar sign. */
    private String plant(String text) {
        return MARKER.matcher(text).replaceAll(word -> {
            String marker = word.group().substring(1) + suffix;
            planted.add(marker);
            return marker;
        });
    }

    private void runTargets() {
        Stream.of(people, child, grandchild)
                .forEach(dimension -> dimension.api().post("/targets/copy/runs").ok());
    }

    private static Map<String, String> settings() {
        Map<String, String> settings = WAREHOUSE.asWritableConnection("warehouse");
        settings.put("hindsight.targets.poll-interval", "1h");
        return settings;
    }
}
