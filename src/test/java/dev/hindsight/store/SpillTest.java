package dev.hindsight.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.KeyCodec;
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

class SpillTest {

    @ParameterizedTest
    @ValueSource(strings = {"1B", "5KB", "300KB", "16MB"})
    void sortsByMemberAndKeepsEachMembersOrderAtAnyBufferSize(String buffer) {
        var random = new Random(7);
        List<Keyed> records = IntStream.range(0, 3000)
                .mapToObj(index -> new Keyed(
                        KeyCodec.encode(List.of(index < 1000 ? (long) index : random.nextLong(500))),
                        ("x".repeat(random.nextInt(100)) + index).getBytes(StandardCharsets.UTF_8)))
                .toList();
        List<String> expected = records.stream()
                .sorted(Comparator.comparing(Keyed::member))
                .map(SpillTest::show)
                .toList();

        try (var spill = new Spill(new Tuning(DataSize.parse(buffer), 1, DataSize.ofBytes(1), 1, 1))) {
            records.forEach(spill::add);

            for (int pass = 0; pass < 2; pass++) {
                assertThat(Stream.generate(spill.sorted()::next)
                                .takeWhile(Objects::nonNull)
                                .map(SpillTest::show)
                                .toList())
                        .isEqualTo(expected);
            }
        }
    }

    private static String show(Keyed record) {
        return record.member() + " " + new String(record.payload(), StandardCharsets.UTF_8);
    }
}
