package dev.hindsight.delivery.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import org.junit.jupiter.api.Test;

@Slow
class RestCatalogTest {
    private static final TestService SERVICE = TestService.start(TestDatabase.fresh(), TestCatalog.settings());

    @Test
    void aTableOnS3FollowsItsDimension() {
        TestDimension cities = TestDimension.declare(SERVICE, "id:integer, city", "");
        LakeTarget history = TestCatalog.target(cities, "history").declare();
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Hidden");
        history.assertFollows();
        cities.load("2024-02-01", "id,city", "1,Bern");
        history.assertFollows();
        cities.api().post("/members/2/erase").ok();
        history.assertFollows();
        assertThat(history.storedText()).contains("Bern").doesNotContain("Hidden");
    }
}
