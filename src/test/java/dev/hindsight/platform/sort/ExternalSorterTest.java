package dev.hindsight.platform.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.platform.Tuning;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.unit.DataSize;

class ExternalSorterTest {

    @ParameterizedTest
    @ValueSource(strings = {"1B", "5KB", "300KB", "16MB"})
    void sortsByMemberAndKeepsEachMembersOrderAtAnyBufferSize(String buffer) {
        var random = new Random(7);
        List<MemberRecord> records = IntStream.range(0, 3000)
                .mapToObj(index -> new MemberRecord(
                        KeyCodec.encode(List.of(index < 1000 ? (long) index : random.nextLong(500))),
                        ("x".repeat(random.nextInt(index % 500 == 0 ? 100_000 : 100)) + index)
                                .getBytes(StandardCharsets.UTF_8)))
                .toList();
        List<String> expected = records.stream()
                .sorted(Comparator.comparing(MemberRecord::member))
                .map(ExternalSorterTest::show)
                .toList();

        try (var spill = new ExternalSorter(
                new Tuning(DataSize.parse(buffer), 1, 1, DataSize.ofBytes(1), DataSize.ofBytes(1), 1, 1))) {
            records.forEach(spill::add);

            for (int pass = 0; pass < 2; pass++) {
                assertThat(Stream.generate(spill.sorted()::next)
                                .takeWhile(Objects::nonNull)
                                .map(ExternalSorterTest::show)
                                .toList())
                        .isEqualTo(expected);
            }
        }
    }

    private static String show(MemberRecord record) {
        return record.member() + " " + new String(record.payload(), StandardCharsets.UTF_8);
    }
}
