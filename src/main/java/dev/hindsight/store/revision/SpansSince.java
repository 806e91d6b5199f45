package dev.hindsight.store.revision;

import dev.hindsight.history.keys.Rekeys;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads the spans, without the values, that version rows have had from one revision to a later one. */
record SpansSince(DimensionTables tables, long since, long revision) {

    /** The spans of the members that meet a condition. A row that stood unchanged all along is left out. */
    SortedMap<MemberKey, List<Rekeys.Span>> of(SqlFragment members) {
        SqlFragment query =
                SqlFragment.format("""
                select member_key, surrogate_key, valid_from, valid_to,
                       closed_revision > greatest(written_revision, %4$s) as was_open,
                       closed_revision > %5$s as is_open,
                       replaced_revision > %5$s as stands
                from (select member_key, surrogate_key, valid_from, valid_to, written_revision, closed_revision,
                             %6$s as replaced_revision
                      from %1$s where %3$s
                      union all
                      select member_key, surrogate_key, valid_from, valid_to, written_revision, closed_revision,
                             replaced_revision
                      from %2$s where %3$s and replaced_revision > %4$s) stored
                where written_revision <= %5$s
                  and (written_revision > %4$s or replaced_revision <= %5$s or closed_revision between %4$s + 1 and %5$s)
                """, tables.version(), tables.past(), members, since, revision, Long.MAX_VALUE);
        SortedMap<MemberKey, List<Rekeys.Span>> spans = new TreeMap<>();
        tables.forEachNarrowRow(query, row -> {
            var key = new SurrogateKey(row.getLong(2));
            Tick from = Objects.requireNonNull(Sql.readTick(row, 3, tables.scale()));
            Tick to = Objects.requireNonNull(Sql.readTick(row, 4, tables.scale()));
            List<Rekeys.Span> own = spans.computeIfAbsent(new MemberKey(row.getBytes(1)), any -> new ArrayList<>());
            own.add(new Rekeys.Span(key, from, row.getBoolean("is_open") ? Tick.OPEN : to, row.getBoolean("stands")));
            if (row.getBoolean("was_open")) {
                own.add(new Rekeys.Span(key, from, Tick.OPEN, /* stands= */ false));
            }
        });
        return spans;
    }
}
