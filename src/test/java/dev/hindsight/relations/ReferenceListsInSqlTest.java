package dev.hindsight.relations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestDimension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SQL gives what {@code /hierarchy} and {@code /orphans} give. */
class ReferenceListsInSqlTest {

    @ParameterizedTest
    @ValueSource(strings = {"2", "1"})
    void theHierarchyOfAnyDayIsThatOfTheApi(String scdType) {
        var random = new Random(26);
        TestDimension staff =
                TestDimension.declare("id:integer, note, parent:integer:" + scdType, HierarchyViewTest.OWN_PARENT);
        List<String> days = Stream.iterate(LocalDate.of(2024, 1, 1), day -> day.plusDays(1))
                .limit(8)
                .map(LocalDate::toString)
                .toList();
        List<String> rows = new ArrayList<>(List.of("id,parent,note,_deleted,_effective_at"));
        for (String day : days) {
            random.ints(0, 10)
                    .distinct()
                    .limit(4)
                    .forEach(id -> rows.add(
                            "%d,%d,%s,%s,%s".formatted(id, random.nextInt(12), day, random.nextInt(4) == 0, day)));
        }
        staff.load("2024-02-01", rows.toArray(String[]::new));
        staff.merge("2024-02-01", "id,_into_id", "10,1", "2,1", "3,2", "4,11", "5,11", "6,7");

        for (String day : days) {
            assertThat(staff.query(
                            "select id, ancestor_id, depth from $view_hierarchy where valid_from <= '%1$s' and valid_to > '%1$s' order by id, depth"
                                    .formatted(day)))
                    .as(day)
                    .isNotEmpty()
                    .isEqualTo(staff.items("/hierarchy?asOf=" + day).stream()
                            .map(row -> row.at("/key/id") + " " + row.at("/ancestor/id") + " " + row.get("depth"))
                            .toList());
        }
    }

    @Test
    void theManualsQueryFindsTheOrphans() throws IOException {
        TestDimension category = TestDimension.declare("id", "");
        TestDimension product =
                TestDimension.declare("sku, category_id", category.asParent().replace("'parent'", "'category_id'"));
        category.load("2024-01-01", "id", "7", "8");
        category.load("2024-02-01", "id,_deleted", "8,true");
        product.load("2024-01-01", "sku,category_id", "kite,7", "drum,8", "ball,", "yoyo,9");
        String query = Files.readString(Path.of("docs/references.md"))
                .replaceFirst("(?s).*(SELECT sku, category_id.*?);.*", "$1")
                .replace("dimensions.product", "$view")
                .replace("dimensions.category", "dimensions." + category.name());

        assertThat(product.query(query))
                .containsExactlyInAnyOrder("drum 8", "yoyo 9")
                .containsExactlyInAnyOrderElementsOf(product.items("/orphans?asOf=2024-02-15").stream()
                        .map(row -> row.at("/key/sku").asString() + " "
                                + row.at("/parentKey/id").asString())
                        .toList());
    }
}
