package dev.hindsight.history.fold;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.history.Story;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.testing.Definitions;
import java.time.LocalDate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the feeds' timelines are merged. Each load says a city and a phone. */
class SeveralFeedsTest {

    /** In order of precedence. {@code erp} only enriches, and {@code old} ends on the 5th. */
    private static final Definition CUSTOMERS = Definitions.withFeeds(
            Definitions.of("id", "city", "phone"),
            Definitions.feed(1, "crm", false, null),
            Definitions.feed(2, "shop", false, null),
            Definitions.feed(3, "erp", true, null),
            Definitions.feed(4, "old", false, LocalDate.of(2024, 1, 5)));

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        the table in the manual               | erp: row 1 - 555; crm: row 2 Oslo -; crm: row 3 Oslo 777      | 2..3 Oslo 555; 3.. Oslo 777
        an enriching feed makes no member     | erp: row 1 Oslo 555                                           | none
        and keeps none alive                  | crm: row 1 Oslo -; erp: row 1 - 555; crm: row 3 deleted       | 1..3 Oslo 555 deleted 3
        its delete takes only its values      | crm: row 1 Oslo -; erp: row 1 - 555; erp: row 3 deleted       | 1..3 Oslo 555; 3.. Oslo -
        the first feed outranks a newer value | crm: row 1 Oslo -; shop: row 2 Bern -                         | 1.. Oslo -
        a null falls through to the next feed | crm: row 1 Oslo -; shop: row 1 Bern 555; crm: row 3 - -       | 1..3 Oslo 555; 3.. Bern 555
        a member lives while any feed has it  | crm: row 1 Oslo -; shop: row 2 Bern -; crm: row 3 deleted     | 1..3 Oslo -; 3.. Bern -
        absence deletes only within a feed    | shop: row 1 Bern -; crm: full 2 absent                        | 1.. Bern -
        loads supersede only within a feed    | crm: full 1 Oslo -; shop: full 1 Bern 555                     | 1.. Oslo 555
        a reload sets only its feed aside     | crm: row 1 Oslo -; shop: row 2 Bern -; crm: reload 3 absent   | 2.. Bern -
        a correction stays within its feed    | crm: row 1 Oslo -; shop: row 1 Bern -; shop: fix 2..3 Rome 1  | 1..2 Oslo -; 2..3 Oslo 1; 3.. Oslo -
        a feed is absent from its last day on | old: row 1 Oslo -; old: row 7 Bern -                          | 1..5 Oslo - deleted 5
        another feed carries on from that day | old: row 1 Oslo -; crm: row 5 Oslo -                          | 1.. Oslo -
        """)
    void loadsGiveVersions(String rule, String loads, String versions) {
        assertThat(new Story(CUSTOMERS, loads).history()).as(loads).isEqualTo(versions);
    }
}
