package dev.hindsight.maintenance.forget;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A dimension that changes at a steady rate stops growing once its horizon moves with it. */
@Slow
class LevelStorageTest {

    private static final int MEMBERS = 10;
    private static final int DAYS_KEPT = 3;
    private static final int CYCLE = 5;

    @ParameterizedTest
    @ValueSource(strings = {"full", "incremental"})
    void inEachOfItsTables(String mode) {
        TestDimension d = TestDimension.declare("id:integer, city, mail:text:1", "");
        List<List<String>> sizes = new ArrayList<>();
        for (int day = 0; day < 5 * CYCLE; day++) {
            LocalDate date = LocalDate.of(2024, 1, 1).plusDays(day);
            d.post("allowMassDelete=true&mode=" + mode + "&effectiveAt=" + date, extract(day))
                    .expect(201);
            d.api()
                    .post("/forget?before=" + date.minusDays(DAYS_KEPT) + "&confirm=" + d.name())
                    .ok();
            // Old revisions go by when they were made, so these are dated as if on that day.
            d.execute("""
                    update hindsight.revision set made_at = timestamptz '%sT12:00Z' + number * interval '1 second'
                    where made_at > '2024-12-31' and dimension_id = (select id from hindsight.dimension where name = '$name')
                    """.formatted(date));
            sizes.add(d.query("""
                    select 'journal', count(*) from $store_journal union all select 'version', count(*) from $store_version
                    union all select 'past', count(*) from $store_past union all select 'overwrite', count(*) from $store_overwrite
                    order by 1
                    """));
        }

        assertThat(sizes.subList(4 * CYCLE, 5 * CYCLE)).isEqualTo(sizes.subList(3 * CYCLE, 4 * CYCLE));
        assertThat(sizes.get(4 * CYCLE)).noneMatch(size -> size.endsWith(" 0"));
        assertThat(d.isConsistent()).isTrue();
    }

    /** Each day one member leaves and one comes, a fifth of them move, and another fifth get a new address. */
    private static String[] extract(int day) {
        return Stream.concat(
                        Stream.of("id,city,mail,_deleted"),
                        IntStream.rangeClosed(day, day + MEMBERS)
                                .mapToObj(id -> "%d,city %d,mail %d,%b"
                                        .formatted(id, (day + id) / CYCLE, (day + id + 2) / CYCLE, id == day)))
                .toArray(String[]::new);
    }
}
