package dev.hindsight.history.keys;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.history.Story;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.testing.Definitions;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyMatchingTest {

    private static final Definition CITIES = Definitions.of("id", "city");

    /** Each step is all of a member's loads at one revision. The keys are those after the last step. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        an untouched version keeps its key   | row 1 Oslo > row 1 Oslo; row 2 Bern                          | 1 2
        a late row gets a new key            | row 1 Oslo; row 4 Rome > row 1 Oslo; row 2 Bern; row 4 Rome  | 1 3 2
        a split leaves it with the first part | row 1 Oslo > row 1 Oslo; row 2 Bern; row 3 Oslo             | 1 2 3
        a moved start keeps it               | row 3 Oslo > row 1 Oslo                                      | 1
        a corrected value keeps it           | row 1 Oslo; row 2 Brn > row 1 Oslo; row 2 Bern               | 1 2
        equal values outrank an equal start  | row 1 Oslo > row 1 Bern; row 2 Oslo                          | 2 1
        a retired key comes back             | row 1 Oslo; row 2 Bern > row 1 Oslo > row 1 Oslo; row 2 Bern | 1 2
        but not for other values             | row 1 Oslo; row 2 Bern > row 1 Oslo > row 1 Oslo; row 2 Rome | 1 3
        going back restores every key        | row 1 Bern; row 3 Oslo > row 1 Oslo > row 1 Bern; row 3 Oslo | 1 2
        the first real version inherits      | fact 5 > fact 5; row 1 Oslo; row 5 -                         | 1 2
        and gives the key back               | fact 5 > fact 5; row 1 Oslo > fact 5                         | 1
        """)
    void recomputedVersionsTakeTheirKeys(String rule, String steps, String keys) {
        List<VersionRow> rows = List.of();
        Map<VersionRow, Long> replacedAt = new LinkedHashMap<>();
        long revision = 0;
        long lastKey = 0;
        for (String step : steps.split(" > ", -1)) {
            var stamp = new RevisionStamp(++revision, Instant.ofEpochSecond(revision), lastKey);
            Set<SurrogateKey> live = rows.stream().map(VersionRow::surrogateKey).collect(Collectors.toSet());
            List<PastRow> past = replacedAt.entrySet().stream()
                    .map(row -> new PastRow(
                            row.getKey(),
                            row.getValue(),
                            !live.contains(row.getKey().surrogateKey())))
                    .toList();
            KeyMatching.Match match = new KeyMatching(CITIES)
                    .start(rows, new Story(CITIES, step).versions(), List.of(), KeyMatching.Withdrawn.NONE);
            Set<Tick> starts = match.unmatchedStarts();
            past.stream()
                    .filter(row -> starts.contains(row.row().version().validFrom()))
                    .forEach(match::consider);
            MemberChange change = match.finish(Story.MEMBER, stamp);
            for (VersionRow row : Stream.concat(change.replaced().stream(), change.removed().stream())
                    .toList()) {
                replacedAt.put(row, revision);
            }
            rows = change.after();
            lastKey = stamp.lastKey();
        }

        assertThat(rows.stream()
                        .map(row -> String.valueOf(row.surrogateKey().value()))
                        .collect(Collectors.joining(" ")))
                .as(rule)
                .isEqualTo(keys);
    }
}
