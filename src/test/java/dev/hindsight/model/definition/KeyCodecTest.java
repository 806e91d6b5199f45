package dev.hindsight.model.definition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.value.MemberKey;
import dev.hindsight.testing.Definitions;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class KeyCodecTest {

    static Stream<Arguments> ascending() {
        return Stream.of(
                values("text", text -> text, "A", "a", "a b", "ab", "é", "\uFFFD", "😀"),
                values(
                        "integer",
                        Long::valueOf,
                        "-9223372036854775808",
                        "-1",
                        "0",
                        "255",
                        "256",
                        "9223372036854775807"),
                values(
                        "decimal",
                        text -> new BigDecimal(text).stripTrailingZeros(),
                        "-100",
                        "-10.5",
                        "-10",
                        "-0.12",
                        "-0.1",
                        "0",
                        "0.001",
                        "0.1",
                        "0.12",
                        "9",
                        "10",
                        "1e40"),
                values("boolean", Boolean::valueOf, "false", "true"),
                values("date", LocalDate::parse, "0001-01-01", "1969-12-31", "1970-01-01", "9999-12-31"),
                values(
                        "timestamp",
                        Instant::parse,
                        "0001-01-01T00:00:00Z",
                        "1969-12-31T23:59:59.999999Z",
                        "2024-01-01T00:00:00Z"));
    }

    @ParameterizedTest
    @MethodSource("ascending")
    void keysSortAsTheirValuesAndReadBack(String type, List<Object> values) {
        var codec = new KeyCodec(Definitions.of("id:" + type));
        List<MemberKey> keys =
                values.stream().map(value -> KeyCodec.encode(List.of(value))).toList();

        assertThat(keys).isSorted().doesNotHaveDuplicates();
        assertThat(keys.stream().map(key -> codec.decode(key).get(0))).containsExactlyElementsOf(values);
    }

    @Test
    void aCompositeKeySortsByItsFirstValueFirst() {
        assertThat(KeyCodec.encode(List.of("a", "z"))).isLessThan(KeyCodec.encode(List.of("ab", "a")));
    }

    private static Arguments values(String type, Function<String, Object> parse, String... texts) {
        return Arguments.of(type, Stream.of(texts).map(parse).toList());
    }
}
