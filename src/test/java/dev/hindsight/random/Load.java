package dev.hindsight.random;

import dev.hindsight.random.Batch.Mode;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A load as the model keeps it: whole, with every row. */
record Load(Mode mode, Instant at, Fate fate, List<Said> rows) {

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
            @Nullable Instant validTo,
            @Nullable Values values) {

        Said under(Definition definition) {
            return new Said(member, at, hint, validTo, values == null ? null : values.under(definition));
        }
    }

    List<Said> rowsOf(int member) {
        return rows.stream().filter(row -> row.member() == member).toList();
    }

    Set<Integer> members() {
        return rows.stream().map(Said::member).collect(Collectors.toSet());
    }

    Load with(Fate other) {
        return new Load(mode, at, other, rows);
    }

    Load without(int member) {
        return new Load(
                mode,
                at,
                fate,
                rows.stream().filter(row -> row.member() != member).toList());
    }

    Load under(Definition definition) {
        return new Load(
                mode, at, fate, rows.stream().map(row -> row.under(definition)).toList());
    }
}
