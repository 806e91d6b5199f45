package dev.hindsight.random.model;

import dev.hindsight.random.scenario.Batch.Mode;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.Sequence;
import dev.hindsight.random.scenario.Values;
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
public record Load(
        Mode mode,
        int feed,
        Instant at,
        Fate fate,
        List<Said> rows,
        Set<Integer> rejectedMembers,
        boolean holdsDeletes,
        List<ImportedKey> keys) {

    public enum Fate {
        ACCEPTED,
        IGNORED,
        REVERTED,
        FAILED
    }

    /**
     * What one row says. No values means deleted.
     *
     * @param ownTime the time that the row itself gave, if any
     */
    public record Said(
            int member,
            Instant at,
            @Nullable Instant ownTime,
            @Nullable Instant correctsUntil,
            @Nullable Sequence sequence,
            @Nullable Values values,
            Kind kind) {

        enum Kind {
            ROW,
            /** A full load's row, whose own time is only a hint. */
            LISTED,
            /** A row as a watermark's run read it, whose own time is a hint too. */
            CURRENT,
            /** The delete that a row's end makes, which comes before all else of its time. */
            END
        }

        static Said absence(int member, Instant at) {
            return new Said(member, at, null, null, null, null, Kind.LISTED);
        }

        static Said end(int member, Instant at) {
            return new Said(member, at, null, null, null, null, Kind.END);
        }

        Sequence position() {
            return sequence == null ? Sequence.NONE : sequence;
        }

        Said placedAt(Sequence place) {
            return new Said(member, at, ownTime, correctsUntil, place, values, kind);
        }

        /** The time by which its change may be dated. A full load's delete has none. */
        @Nullable
        Instant hint() {
            return kind == Kind.CURRENT || (kind == Kind.LISTED && values != null) ? ownTime : null;
        }

        public Said movedTo(Instant time) {
            Instant own = kind == Kind.ROW && ownTime != null ? time : ownTime;
            return new Said(member, time, own, correctsUntil, sequence, values, kind);
        }

        Said hintedFrom(Instant horizon) {
            return hint() != null && ownTime.isBefore(horizon)
                    ? new Said(member, at, horizon, correctsUntil, sequence, values, kind)
                    : this;
        }

        Said readAt(Instant run) {
            return new Said(member, run, at.isBefore(run) ? at : run, null, null, values, Kind.CURRENT);
        }

        /** Whether the load's time is spelt out makes no difference between two plain rows. */
        boolean saysTheSameAs(Said other) {
            return (kind == Kind.ROW && (sequence == null || correctsUntil != null))
                    ? other.equals(new Said(member, at, other.ownTime(), correctsUntil, sequence, values, kind))
                    : equals(other);
        }

        Said saying(@Nullable Values others) {
            return new Said(member, at, ownTime, correctsUntil, sequence, others, kind);
        }

        Said emptying(Field field) {
            return saying(values == null ? null : values.emptying(field));
        }

        Said under(Definition definition) {
            return saying(values == null ? null : values.under(definition));
        }
    }

    /** The key of an imported row, whose start is cut to the grain. */
    public record ImportedKey(long number, int member, Instant start, boolean empty) {}

    /** A merge load belongs to no feed, and says nothing to any member's history. */
    static Load ofMerges(Fate fate) {
        return new Load(Mode.MERGE, -1, Instant.MIN, fate, List.of(), Set.of(), false, List.of());
    }

    List<Said> rowsOf(int member) {
        return rows.stream().filter(row -> row.member() == member).toList();
    }

    /** A full load's rows for the member as one, as they came. Empty if it has none, or they end in a delete. */
    public Optional<Said> listing(int member) {
        Optional<Said> listing = Optional.empty();
        Values values = Values.NONE;
        for (Said row : rowsOf(member)) {
            if (row.values() == null) {
                listing = Optional.empty();
                values = Values.NONE;
            } else {
                values = values.overlaidWith(row.values());
                listing = Optional.of(row.saying(values));
            }
        }
        return listing;
    }

    /** Those that it has rows for. */
    public Set<Integer> members() {
        return rows.stream().map(Said::member).collect(Collectors.toSet());
    }

    /** Whether the load takes the member's life by having no row for it. */
    boolean lacks(int member) {
        return rowsOf(member).isEmpty()
                && (mode == Mode.RELOAD || (mode == Mode.FULL && !holdsDeletes && !rejectedMembers.contains(member)));
    }

    public boolean speaksOf(int member) {
        return lacks(member) || !rowsOf(member).isEmpty();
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
