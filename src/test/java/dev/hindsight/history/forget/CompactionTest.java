package dev.hindsight.history.forget;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.history.Story;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.testing.Definitions;
import java.time.LocalDate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a horizon leaves of one member. Each load says a city and a plan. */
class CompactionTest {

    /** {@code erp} only enriches, and {@code old} ends on the 3rd. */
    private static final Definition CUSTOMERS = Definitions.withFeeds(
            Definitions.of("id", "city", "plan"),
            Definitions.feed(1, "crm", false, null),
            Definitions.feed(2, "erp", true, null),
            Definitions.feed(3, "old", false, LocalDate.of(2024, 1, 3)));

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            an outranked extract that lacks the member | end 2; full 7 absent; read 8@4 Oslo -; forget 5                                  | 4.. Oslo -
            an extract before one that missed a row    | full 3T6@2 Oslo -; full 4T18@3T6 Rome -; row 4 Bern -; forget 3                  | 3..4 Rome -; 4.. Bern -
            a row that dates another by its sequence   | row 1 Bern -; row 5T6 Oslo gold; row 5T18#7 ? -; row 4T18#7 Bern gold; forget 4  | 1..5 Bern -; 5.. Oslo gold
            also where the member had not lived yet    | row 3#6 deleted; undated 5#5 deleted; full 4T6 Oslo -; forget 4                  | 4.. Oslo -
            a late row in the horizon's day            | row 1 Oslo -; row 3T10 Bern ?; row 3T12 ? gold; forget 3; row 3T5 Rome free      | 3.. Bern gold
            values wait for a member that is to come   | erp: row 1 - gold; forget 3; row 4 Oslo -                                        | 4.. Oslo gold
            and so does a correction                   | fix 1..6 ? gold; forget 3; row 4 Oslo -                                          | 4..6 Oslo gold; 6.. Oslo -
            but they go with one that has left         | row 1 Oslo -; erp: row 1 - gold; row 2 deleted; forget 3; row 4 Oslo -           | 4.. Oslo -
            a delete follows a forgotten extract       | full 1 Rome -; full 2T24 Oslo -; full 4T24 absent; forget 3                      | 2..4 Oslo - deleted 4
            a hidden value stays while it dates a row  | row 3 Oslo free; fix 4..5 Rome -; full 5 Oslo -; full 8@4 Bern -; forget 4       | 4..5 Rome -; 5..8 Oslo -; 8.. Bern -
            """)
    void versionsAfterAHorizon(String rule, String steps, String versions) {
        assertThat(new Story(CUSTOMERS, steps).history()).as(steps).isEqualTo(versions);
    }

    @ParameterizedTest
    @CsvSource({"fact 1", "fact 9"})
    void aMemberThatLivedBeforeTheHorizonIsInferredAgainOnlyByANewFact(String fact) {
        Definition oneVersionEach = Definitions.withScdType(CUSTOMERS, ScdType.TYPE_1);
        String gone = fact + "; row 3 Oslo -; row 6 deleted; row 8 Oslo -; forget 6; revert 4";

        assertThat(new Story(oneVersionEach, gone).history()).isEqualTo("none");
        assertThat(new Story(oneVersionEach, gone + "; fact 7").history()).isEqualTo("1900.. - - inferred");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            the last extract of a feed that has ended | old: full 1 Hidden -; row 2 Oslo -; forget 4
            an extract under a correction             | full 1 Hidden -; fix 2..9 Oslo ?; row 8 Rome -; forget 4
            a row of the horizon's own day            | row 3T5 Hidden gold; row 1 Oslo -; row 3T10 Bern ?; forget 3
            """)
    void noEntryKeepsTheValueOf(String what, String steps) {
        assertThat(new Story(CUSTOMERS, steps)
                        .entries().stream().flatMap(entry -> entry.statement().patches().stream()))
                .isNotEmpty()
                .noneMatch(patch -> "Hidden".equals(patch.get(1)));
    }
}
