package dev.hindsight.history.fold;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.history.Story;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.testing.Definitions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules by which the loads of one feed make a timeline, as {@code docs/concepts.md} gives them. */
class TimelineRulesTest {

    private static final Definition CITIES = Definitions.of("id", "city");

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        a member that is lacked is deleted          | full 1 Oslo; full 2 absent; full 3 Oslo                 | 1..2 Oslo deleted 2; 3.. Oslo
        a late extract fills in its day             | full 1 Oslo; full 3 Oslo; full 2 Bern                   | 1..2 Oslo; 2..3 Bern; 3.. Oslo
        a later extract undoes a row                | full 1 Oslo; full 3 Oslo; row 2 Bern                    | 1..2 Oslo; 2..3 Bern; 3.. Oslo
        a rejected row says nothing                 | full 1 Oslo; full 2 rejected; full 3 Oslo               | 1.. Oslo
        a rejected row does not undo a row          | full 1 Oslo; row 2 Bern; full 3 rejected                | 1..2 Oslo; 2.. Bern
        a load that holds its deletes deletes none  | full 1 Oslo; partial 2 absent                           | 1.. Oslo
        the next whole load then deletes            | full 1 Oslo; partial 2 absent; full 3 absent            | 1..3 Oslo deleted 3
        a load that holds its deletes still updates | full 1 Oslo; partial 2 Bern                             | 1..2 Oslo; 2.. Bern
        a superseded load says nothing at all       | full 1 Oslo; full 2T08 Bern; full 2T09 rejected         | 1.. Oslo
        the later time supersedes, not the arrival  | full 2T09 Bern; full 2T08 Rome                          | 2.. Bern
        """)
    void fullLoads(String rule, String loads, String versions) {
        assertHistory(loads, versions);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        a revert gives the history of the rest      | row 1 Oslo; row 3 Oslo; row 2 Bern; revert 3            | 1.. Oslo
        reverting the only load leaves nothing      | row 1 Oslo; revert 1                                    | none
        a reverted extract deletes nobody           | full 1 Oslo; full 2 absent; revert 2                    | 1.. Oslo
        the extract that it superseded counts again | full 1 Oslo; full 2 Bern; full 2 Rome; revert 3         | 1..2 Oslo; 2.. Bern
        a reverted correction corrects nothing      | row 1 Oslo; fix 2..4 Bern; revert 2                     | 1.. Oslo
        a reload sets earlier loads aside           | row 1 Oslo; full 5 Rome; fix 3..4 Nice; reload 2 Bern   | 2.. Bern
        a member that a reload lacks has no history | row 1 Oslo; reload 2 absent                             | none
        a load that arrives after it counts         | reload 3 Bern; row 1 Oslo                               | 1..3 Oslo; 3.. Bern
        reverting a reload brings them back         | row 1 Oslo; reload 2 Bern; row 4 Rome; revert 2         | 1..4 Oslo; 4.. Rome
        """)
    void revertsAndReloads(String rule, String loads, String versions) {
        assertHistory(loads, versions);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        the exact time orders a day's rows          | row 1T14 Bern; row 1T09 Oslo                            | 1.. Bern
        an end deletes                              | row 1 Oslo; end 3                                       | 1..3 Oslo deleted 3
        a row that starts at an end lives on        | row 1 Oslo; end 3; row 3 Bern                           | 1..3 Oslo; 3.. Bern
        also if that row was loaded first           | row 3 Bern; row 1 Oslo; end 3                           | 1..3 Oslo; 3.. Bern
        a delete that is loaded later outranks it   | row 3 Bern; row 1 Oslo; row 3 deleted                   | 1..3 Oslo deleted 3
        a correction outranks later loads           | row 1 Oslo; fix 2..4 Bern; full 3 Rome                  | 1..2 Oslo; 2..4 Bern; 4.. Rome
        """)
    void orderOfObservations(String rule, String loads, String versions) {
        assertHistory(loads, versions);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        the table in the manual                     | full 2@1 Oslo; full 4@3 Bern; full 5@3 Rome             | 1..3 Oslo; 3..5 Bern; 5.. Rome
        an own time does not date a delete          | full 1 Oslo; full 5@3 deleted                           | 1..5 Oslo deleted 5
        an extract may have missed that day's row   | full 3T23@1 Oslo; row 3T14 Bern                         | 1..3 Oslo; 3.. Bern
        an extract of two days later has not        | full 3T23@1 Oslo; row 3T14 Bern; full 5T23@1 Oslo       | 1..3 Oslo; 3..5 Bern; 5.. Oslo
        nor has one whose row is the newer          | full 1 Oslo; full 3T23@3T15 Rome; row 3T14 Bern         | 1..3 Oslo; 3.. Rome
        nor one whose rows have no time             | full 1 Oslo; full 3T23 Oslo; row 3T14 Bern              | 1.. Oslo
        a watermark's row is dated by its own time  | full 1 Oslo; full 4 Oslo; read 5@3 Bern                 | 1..3 Oslo; 3.. Bern
        and so is its delete                        | full 1 Oslo; read 5@3 deleted                           | 1..3 Oslo deleted 3
        if that is too early, it holds from the run | row 1 Oslo; row 4 Rome; read 6@3 Bern                   | 1..4 Oslo; 4..6 Rome; 6.. Bern
        a row that is read again changes nothing    | row 2 Oslo; read 5@1 Oslo                               | 2.. Oslo
        a day's later change replaces its first     | row 1 Oslo; read 4@3T08 Bern; read 5@3T09 Rome          | 1..3 Oslo; 3.. Rome
        """)
    void ownTimes(String rule, String loads, String versions) {
        assertHistory(loads, versions);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        the sequence outranks the clock             | row 1#1 Oslo; row 3T01#2 Rome; row 2T23#3 Bern          | 1..2 Oslo; 2.. Bern
        and outranks the arrival                    | row 2#2 Bern; row 2#1 Oslo                              | 2.. Bern
        sequences compare as numbers                | row 2#10 Bern; row 2#9 Oslo                             | 2.. Bern
        a row with none comes first                 | row 2#1 Bern; row 2 Oslo                                | 2.. Bern
        a row moves back by a day at most           | row 1#900 Oslo; row 5#1 Bern                            | 1..5 Oslo; 5.. Bern
        one with no time of its own moves further   | undated 1#1 Oslo; undated 2#2 Bern; undated 9#1 Oslo    | 1..2 Oslo; 2.. Bern
        a reverted row moves no other               | row 3T01#1 Rome; row 2T23#2 Bern; revert 2              | 3.. Rome
        an end keeps its time                       | row 1#1 Oslo; end 3T01; row 2T23#2 Bern                 | 1..2 Oslo; 2..3 Bern deleted 3
        """)
    void sequences(String rule, String loads, String versions) {
        assertHistory(loads, versions);
    }

    /** No two of these loads have one time, so only their arrival differs between the orders. */
    @Test
    void everyOrderOfArrivalGivesOneHistory() {
        List<String> loads = List.of(
                "full 2@1 Oslo", "row 3T14#2 Bern", "row 4T01#1 Nice", "fix 2..3 Rome", "full 6 absent", "row 8 Oslo");

        assertThat(permutations(loads).map(order -> new Story(CITIES, String.join("; ", order)).history()))
                .hasSize(720)
                .containsOnly("1..2 Oslo; 2..3 Rome; 3..6 Bern deleted 6; 8.. Oslo");
    }

    private static Stream<List<String>> permutations(List<String> loads) {
        if (loads.isEmpty()) {
            return Stream.of(loads);
        }
        return loads.stream()
                .flatMap(first -> permutations(loads.stream()
                                .filter(load -> !load.equals(first))
                                .toList())
                        .map(rest ->
                                Stream.concat(Stream.of(first), rest.stream()).toList()));
    }

    private static void assertHistory(String loads, String versions) {
        assertThat(new Story(CITIES, loads).history()).as(loads).isEqualTo(versions);
    }
}
