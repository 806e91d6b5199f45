package dev.hindsight.random;

import dev.hindsight.random.Batch.Mode;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A load as the model keeps it: whole, with every row.
 *
 * @param rejectedMembers those that had a row set aside
 */
record Load(
        Mode mode,
        int feed,
        Instant at,
        Fate fate,
        List<Said> rows,
        Set<Integer> rejectedMembers,
        boolean holdsDeletes,
        List<ImportedKey> keys) {

    enum Fate {
        ACCEPTED,
        IGNORED,
        REVERTED,
        FAILED
    }

    /** What one row says. In a full load, its own time is only a hint. No values means deleted. */
    record Said(
            int member,
            Instant at,
            @Nullable Instant hint,
            @Nullable Instant correctsUntil,
            @Nullable Sequence sequence,
            @Nullable Values values,
            boolean isEnd) {

        Said(
                int member,
                Instant at,
                @Nullable Instant hint,
                @Nullable Instant correctsUntil,
                @Nullable Sequence sequence,
                @Nullable Values values) {
            this(member, at, hint, correctsUntil, sequence, values, /* isEnd= */ false);
        }

        static Said delete(int member, Instant at, @Nullable Sequence sequence) {
            return new Said(member, at, null, null, sequence, null);
        }

        /** The delete that a row's end makes, which comes before all else of its time. */
        static Said end(int member, Instant at) {
            return new Said(member, at, null, null, null, null, /* isEnd= */ true);
        }

        /** A row without a sequence comes before all that have one. */
        int position() {
            return sequence == null ? -1 : sequence.position();
        }

        Said movedTo(Instant time) {
            return new Said(member, time, hint, correctsUntil, sequence, values, isEnd);
        }

        Said emptying(Field field) {
            return new Said(
                    member, at, hint, correctsUntil, sequence, values == null ? null : values.emptying(field), isEnd);
        }

        Said under(Definition definition) {
            return new Said(
                    member, at, hint, correctsUntil, sequence, values == null ? null : values.under(definition), isEnd);
        }
    }

    /** A row's place in a change log, and whether it has a time of its own, which limits how far it moves back. */
    record Sequence(int position, boolean ownTime) {}

    /** The key of an imported row, whose start is cut to the grain. */
    record ImportedKey(long number, int member, Instant start, boolean empty) {}

    List<Said> rowsOf(int member) {
        return rows.stream().filter(row -> row.member() == member).toList();
    }

    /** A full load's rows for the member as one, as they came. Empty if it has none, or they end in a delete. */
    Optional<Said> listing(int member, List<Column> columns) {
        Optional<Said> listing = Optional.empty();
        Values values = Values.NONE;
        for (Said row : rowsOf(member)) {
            if (row.values() == null) {
                listing = Optional.empty();
                values = Values.nulls(columns);
            } else {
                values = values.overlaidWith(row.values());
                listing = Optional.of(new Said(member, at, row.hint(), null, null, values));
            }
        }
        return listing;
    }

    /** Those that it has rows for. */
    Set<Integer> members() {
        return rows.stream().map(Said::member).collect(Collectors.toSet());
    }

    /** Whether the load takes the member's life by having no row for it. */
    boolean lacks(int member) {
        return rowsOf(member).isEmpty()
                && (mode == Mode.RELOAD || (mode == Mode.FULL && !holdsDeletes && !rejectedMembers.contains(member)));
    }

    Load with(Fate other) {
        return new Load(mode, feed, at, other, rows, rejectedMembers, holdsDeletes, keys);
    }

    Load without(int member) {
        return new Load(
                mode,
                feed,
                at,
                fate,
                rows.stream().filter(row -> row.member() != member).toList(),
                rejectedMembers.stream().filter(other -> other != member).collect(Collectors.toSet()),
                holdsDeletes,
                keys.stream().filter(key -> key.member() != member).toList());
    }

    Load changing(UnaryOperator<Said> change) {
        List<Said> converted = rows.stream().map(change).toList();
        return new Load(mode, feed, at, fate, converted, rejectedMembers, holdsDeletes, keys);
    }
}
