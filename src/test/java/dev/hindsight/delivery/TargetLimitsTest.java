package dev.hindsight.delivery;

import static dev.hindsight.delivery.TestTarget.SERVICE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import java.util.Collections;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a target's database makes of odd keys, wide rows, large values and lost comments. */
@Slow
class TargetLimitsTest {

    @ParameterizedTest
    @EnumSource
    void keysThatDifferInATrailingSpaceAreDifferentMembers(TargetDatabase destination) {
        TestTarget target = TestTarget.declare(twins(), destination, "current");
        target.assertFollows();

        assertThat(target.column("select city from $table where code = 'a'")).containsExactly("Oslo");
    }

    @Test
    void aTableThatPadsItsKeysIsAlteredByItsNextRun() {
        TestTarget target = TestTarget.declare(twins(), TargetDatabase.MARIADB, "current");
        target.assertFollows();
        target.execute("alter table $table convert to character set utf8mb4 collate utf8mb4_bin");
        assertThat(target.column("select city from $table where code = 'a'")).hasSize(2);

        target.assertFollows();

        target.execute(
                "create table $table_fact (code varchar(9)) character set utf8mb4",
                "insert into $table_fact values ('a')");
        assertThat(target.column("select city from $table join $table_fact using (code)"))
                .containsExactly("Oslo");
    }

    private static TestDimension twins() {
        TestDimension twins = TestDimension.declare(SERVICE, "code, city", "");
        twins.load("2024-01-01", "code,city", "a,Oslo", "\"a \",Rome");
        return twins;
    }

    @Test
    void aRowThatIsTooWideForInnoDbSaysSo() {
        List<String> names = IntStream.range(0, 230).mapToObj(at -> "c" + at).toList();
        TestDimension wide = TestDimension.declare(SERVICE, "id, " + String.join(", ", names), "");
        wide.load(
                "2024-01-01",
                "id," + String.join(",", names),
                "1," + String.join(",", Collections.nCopies(230, "x".repeat(36))));

        TestTarget.declare(wide, TargetDatabase.MARIADB, "current")
                .run()
                .refused(ErrorCode.LIMIT_EXCEEDED, "Row size too large", "8,000 bytes");
    }

    @Test
    void aVersionPastTheServersPacketSaysSo() {
        List<String> names = IntStream.range(0, 18).mapToObj(at -> "c" + at).toList();
        TestDimension essays = TestDimension.declare(SERVICE, "id, " + String.join(", ", names), "");
        TestTarget target = TestTarget.declare(essays, TargetDatabase.MARIADB, "current");
        int packet = 16 << 20;
        assumeThat(target.column("select @@max_allowed_packet")).containsExactly(String.valueOf(packet));
        IntConsumer fillSixFrom = first -> essays.load(
                "2024-01-01",
                "id," + String.join(",", names.subList(first, first + 6)),
                "1" + ("," + "x".repeat(1_000_000)).repeat(6));

        fillSixFrom.accept(0);
        fillSixFrom.accept(6);
        target.run().ok();
        fillSixFrom.accept(12);

        target.run().refused(ErrorCode.LIMIT_EXCEEDED, "max_allowed_packet", String.valueOf(packet));
    }

    @ParameterizedTest
    @EnumSource
    void aColumnWhoseCommentWasOverwrittenIsStillRenamedAndDropped(TargetDatabase destination) {
        TestDimension people = TestDimension.declare(SERVICE, "id, city, phone", "");
        people.load("2024-01-01", "id,city,phone", "1,Oslo,555");
        TestTarget target = TestTarget.declare(people, destination, "current");
        target.assertFollows();
        for (String column : List.of("city", "phone")) {
            target.execute((destination == TargetDatabase.POSTGRES
                            ? "comment on column $table.%s is 'Ours'"
                            : "alter table $table modify %s longtext comment 'Ours'")
                    .formatted(column));
        }

        people.redefine("?allowLoss=true", "id, city>town", "").ok();

        target.assertFollows();
    }
}
