package dev.hindsight.history.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.history.Story;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.testing.Definitions;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LedgerTest {

    private static final Definition CUSTOMERS = Definitions.withFeeds(
            Definitions.of("id", "city"),
            Definitions.feed(1, "crm", false, null),
            Definitions.feed(2, "shop", false, null));

    /** Loads are numbered by arrival, from 1. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        every load counts at first               | row 1 a; full 2 a; fix 1..2 b                | 1 2 3
        a reverted load does not                 | row 1 a; full 2 a; revert 1; revert 2        | ''
        a day's last full load supersedes        | full 1 a; full 1 b; row 1 c                  | 2 3
        last is by exact time, before arrival    | full 1T09 a; full 1T08 b                     | 1
        a revert lets the one before count again | full 1 a; full 1 b; full 1 c; revert 3       | 2
        a reload sets aside what arrived earlier | row 9 a; full 9 a; reload 2 b; full 1 c      | 3 4
        an earlier reload is set aside too       | row 1 a; reload 2 b; reload 3 c              | 3
        and counts again after a revert          | row 1 a; reload 2 b; reload 3 c; revert 3    | 2
        a load that is set aside supersedes none | full 1T09 a; reload 1 b; full 1T08 c         | 2 3
        all of this stays within a feed          | shop: full 1 a; crm: full 1 b; crm: reload 2 c | 1 3
        """)
    void knowsWhichLoadsAreActive(String rule, String loads, String arrivals) {
        var story = new Story(CUSTOMERS, loads);

        assertThat(story.loads().stream()
                        .filter(story.ledger()::isActive)
                        .map(load -> String.valueOf(load.arrival()))
                        .collect(Collectors.joining(" ")))
                .as(loads)
                .isEqualTo(arrivals);
    }
}
