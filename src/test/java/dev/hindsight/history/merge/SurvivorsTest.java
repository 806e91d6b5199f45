package dev.hindsight.history.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SurvivorsTest {

    /** Merges are {@code member>into} in time order, and a member in capitals has no real version. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a>b             | a:b
            a>b b>c d>b     | a:c b:c d:c
            a>B             | a:a
            a>B B>c         | B:c a:c
            a>b b>C C>D     | C:C a:b b:b
            A>B             | A:A
            a>b b>a         | b:a
            b>c a>b c>a d>c | a:b c:b d:b
            d>a A>b b>A     | b:b d:a
            """)
    void eachMergedMemberGetsTheLastRealOneOnItsWay(String merges, String survivors) {
        List<String> pairs = List.of(merges.split(" ", -1));
        Map<MemberKey, MergeRow> rows = new HashMap<>();
        pairs.forEach(pair -> rows.put(
                key(pair, 0), new MergeRow(key(pair, 0), key(pair, 2), Instant.ofEpochSecond(pairs.indexOf(pair)), 1)));

        Map<MemberKey, Merge> found =
                Survivors.of(rows, UnaryOperator.identity(), member -> Character.isLowerCase(name(member)));

        assertThat(new TreeMap<>(found)
                        .entrySet().stream()
                                .filter(merge -> !merge.getValue().isIgnored())
                                .map(merge -> name(merge.getKey()) + ":"
                                        + name(merge.getValue().survivor())))
                .containsExactly(survivors.split(" ", -1));
    }

    @Test
    void aGroupsTimelineHasTheFirstVersionThatCoversEachTime() {
        var timeline = new GroupTimeline();
        List.of("a35", "a78", "b14", "c09")
                .forEach(span -> timeline.add(new VersionSpan(
                        key(span, 0),
                        new SurrogateKey(1),
                        new Tick(span.charAt(1) - '0'),
                        new Tick(span.charAt(2) - '0'))));

        assertThat(LongStream.range(0, 10)
                        .mapToObj(time -> timeline.at(new Tick(time))
                                .map(span -> name(span.member()))
                                .orElse('-')
                                .toString())
                        .collect(Collectors.joining()))
                .isEqualTo("cbbaaccac-");
        assertThat(timeline.between(new Tick(2), new Tick(6)).stream()
                        .map(span -> "" + name(span.member()) + span.from().micros()
                                + span.to().micros()))
                .containsExactly("b23", "a35", "c56");
    }

    private static MemberKey key(String text, int at) {
        return new MemberKey(new byte[] {(byte) text.charAt(at)});
    }

    private static char name(MemberKey member) {
        return (char) member.bytes()[0];
    }
}
