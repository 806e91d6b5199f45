package dev.hindsight.load.stage;

import dev.hindsight.load.row.StagedRow;
import dev.hindsight.model.value.MemberKey;
import java.util.List;
import java.util.stream.Stream;

/** Where one mode of loading treats a member's rows otherwise than the others do. */
public interface MemberRules {

    MemberRules USUAL = new MemberRules() {};

    /** Adds to a row what only the whole batch can tell. */
    default StagedRow complete(StagedRow row) {
        return row;
    }

    /** Whether the rows are a history table's versions, so that two with one start may overlap rather than be duplicates. */
    default boolean areVersions() {
        return false;
    }

    /** What to do about two rows of one member and time that differ. */
    default String adviceOnDuplicates() {
        return areVersions()
                ? "Name the field with each row's start in fromColumn, or remove one of them."
                : "If the rows are versions from a history table, send it with mode=import. If one is a change log's before-image, list its mark in the definition's skippedValues. Otherwise remove the wrong one, or send duplicates=last or duplicates=first.";
    }

    /** Whether the row cannot be dated without its member's other rows. */
    default boolean lacksStart(StagedRow row) {
        return false;
    }

    /**
     * Gives those of a member's rows with no start that can be dated, and rejects the others.
     *
     * @param started the member's other rows
     */
    default List<StagedRow> date(
            MemberKey member, List<StagedRow> unstarted, Stream<StagedRow> started, RejectedStarts rejected) {
        return unstarted;
    }
}
