package dev.hindsight.history.fold;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.history.Story;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.HistoryRules;
import dev.hindsight.testing.Definitions;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest {

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        a change opens a version          | city           | row 1 Oslo; row 3 Bern                      | 1..3 Oslo; 3.. Bern
        arrival does not matter           | city           | row 3 Bern; row 1 Oslo                      | 1..3 Oslo; 3.. Bern
        a repeat opens none               | city           | row 1 Oslo; row 2 Oslo                      | 1.. Oslo
        a repeat matters after a late row | city           | row 1 Oslo; row 3 Oslo; row 2 Bern          | 1..2 Oslo; 2..3 Bern; 3.. Oslo
        a later row rewrites its instant  | city           | row 1 Oslo; row 2 Brn; row 2 Bern           | 1..2 Oslo; 2.. Bern
        and may undo the change           | city           | row 1 Oslo; row 2 Bern; row 2 Oslo          | 1.. Oslo
        null is a value                   | city           | row 1 Oslo; row 2 -                         | 1..2 Oslo; 2.. -
        an omitted field carries over     | city tier      | row 1 Oslo a; row 2 Bern ?                  | 1..2 Oslo a; 2.. Bern a
        a delete forgets the values       | city tier      | row 1 Oslo a; row 2 deleted; row 4 Oslo ?   | 1..2 Oslo a deleted 2; 4.. Oslo -
        a delete alone makes nothing      | city           | row 1 deleted                               | none
        a life of no length makes nothing | city           | row 1 Oslo; row 1 deleted                   | none
        a full load that lacks it deletes | city           | full 3 absent; row 1 Oslo                   | 1..3 Oslo deleted 3
        the last full load of a day wins  | city           | full 1 Oslo; full 2 absent; full 2 Bern     | 1..2 Oslo; 2.. Bern
        an own time dates a change        | city           | full 2@1 Oslo; full 5@3 Bern                | 1..3 Oslo; 3.. Bern
        it outranks a lagging extract     | city           | full 1 Oslo; full 4 Oslo; full 5@3 Bern     | 1..3 Oslo; 3.. Bern
        unless it is not after the last   | city           | full 2 Oslo; full 5@2 Bern                  | 2..5 Oslo; 5.. Bern
        or it is after the load           | city           | full 2@9 Oslo                               | 2.. Oslo
        a correction splits a version     | city tier      | row 1 Oslo a; fix 2..4 Bern ?; row 3 Oslo b | 1..2 Oslo a; 2..3 Bern a; 3..4 Bern b; 4.. Oslo b
        and may merge two                 | city           | row 1 Oslo; row 2 Brn; row 3 Oslo; fix 2..3 Oslo | 1.. Oslo
        it does not raise the dead        | city           | row 2 Oslo; row 3 deleted; fix 1..9 Bern    | 2..3 Bern deleted 3
        it can delete for a while         | city           | row 1 Oslo; fix 2..4 deleted                | 1..2 Oslo deleted 2; 4.. Oslo
        the later correction wins         | city           | row 1 Oslo; fix 2..5 Bern; fix 1..3 Rome    | 1..3 Rome; 3..5 Bern; 5.. Oslo
        backfill fills leading nulls only | city!          | row 1 -; row 2 Oslo; row 3 -                | 1..3 Oslo; 3.. -
        Type 0 keeps the first value      | city t:text:0  | row 1 Oslo -; row 2 Oslo a; row 3 Bern b    | 1..3 Oslo a; 3.. Bern a
        Type 1 shows the last living one  | city t:text:1  | row 1 Oslo a; row 2 Bern b; row 3 deleted   | 1..2 Oslo b; 2..3 Bern b deleted 3
        Type 3 adds the one before        | city t:text:3  | row 1 Oslo a; row 2 Oslo b; row 3 Bern c    | 1..3 Oslo c b; 3.. Bern c b
        Type 6 shows then, before and now | t:text:6       | row 1 a; row 2 b; row 3 deleted; row 4 b    | 1..2 a - b; 2..3 b a b deleted 3; 4.. b a b
        no versioned column, one version  | t:text:1       | row 1 a; row 2 deleted; row 3 b             | 1900.. b
        which ends at a last delete       | t:text:1       | row 1 a; row 2 deleted                      | 1900..2 a deleted 2
        a Type 4 column opens versions    | t:text:4       | row 1 a; row 2 b                            | 1..2 a; 2.. b
        a return opens a version          | city           | row 1 Oslo; row 2 deleted; row 3 Oslo       | 1..2 Oslo deleted 2; 3.. Oslo
        Type 0 outlasts a delete          | city t:text:0  | row 1 Oslo a; row 2 deleted; row 3 Oslo b   | 1..2 Oslo a deleted 2; 3.. Oslo a
        Type 1 may overwrite with null    | city t:text:1  | row 1 Oslo a; row 2 Oslo -                  | 1.. Oslo -
        a late row does not overwrite     | city t:text:1  | row 3 Oslo b; row 1 Oslo a                  | 1.. Oslo b
        Type 3 passes over a repeat       | city t:text:3  | row 1 Oslo a; row 2 Oslo b; row 3 Bern b    | 1..3 Oslo b a; 3.. Bern b a
        a reverted row leaves it inferred | city           | fact 2; row 4 Oslo; revert 2                | 2.. - inferred
        a reload does not take a fact back | city          | fact 2; reload 3 absent                     | 2.. - inferred
        the earliest fact starts it       | city           | fact 3; fact 2                              | 2.. - inferred
        the real member takes that start  | city           | fact 2; row 4 Oslo; row 5 Bern              | 2..5 Oslo; 5.. Bern
        but not a later one               | city           | fact 4; row 2 Oslo                          | 2.. Oslo
        """)
    void loadsGiveVersions(String rule, String columns, String loads, String versions) {
        Definition definition = Definitions.of(("id " + columns).split(" ", -1));

        assertThat(show(definition, loads)).as(rule).isEqualTo(versions);
    }

    @Test
    void aMemberWithOnlyAKeyGetsAVersionEachTimeItComesBack() {
        assertThat(show(Definitions.of("id"), "row 1; row 2; row 3 deleted; row 5"))
                .isEqualTo("1..3 deleted 3; 5..");
    }

    @Test
    void aFlaggedVersionStaysValidUntilTheMemberComesBack() {
        Definition flagging = Definitions.of(HistoryRules.OnDelete.FLAG, null, "id", "city");

        assertThat(show(flagging, "row 1 Oslo; row 2 deleted; row 4 Oslo; row 5 deleted"))
                .isEqualTo("1..4 Oslo deleted 2; 4.. Oslo deleted 5");
    }

    @Test
    void firstVersionFromMovesAStartBackAndNeverForward() {
        Definition definition = Definitions.of(HistoryRules.OnDelete.CLOSE, LocalDate.of(2024, 1, 3), "id", "city");

        assertThat(show(definition, "row 5 Oslo; row 6 Bern")).isEqualTo("3..6 Oslo; 6.. Bern");
        assertThat(show(definition, "row 1 Oslo")).isEqualTo("1.. Oslo");
        Version moved = new Story(definition, "row 5 Oslo").versions().get(0);
        assertThat(List.of(moved.isValidAt(Story.day("4")), moved.isLivingAt(Story.day("4"))))
                .containsExactly(true, false);
    }

    private static String show(Definition definition, String loads) {
        return new Story(definition, loads).history();
    }
}
