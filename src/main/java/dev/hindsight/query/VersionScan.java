package dev.hindsight.query;

import dev.hindsight.catalog.Dimensions;
import dev.hindsight.history.VersionRow;
import dev.hindsight.model.MemberKey;
import dev.hindsight.platform.Tuning;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Finds the version rows of a revision, in key order. */
@Component
class VersionScan {

    private static final String KEY_ORDER = "member_key, valid_from";
    private static final int WINDOW_GROWTH = 4;
    private static final int MAX_WINDOW = 1 << 20;

    private final Dimensions dimensions;
    private final Tuning tuning;

    VersionScan(Dimensions dimensions, Tuning tuning) {
        this.dimensions = dimensions;
        this.tuning = tuning;
    }

    List<VersionRow> page(DimensionAtRevision reading, SqlFragment where, VersionCursor after, int limit) {
        SqlFragment rest = where.and(after(after, reading));
        return ifLatest(reading, rest, KEY_ORDER, limit)
                .orElseGet(() -> throughWindows(reading, rest, after.member(), limit));
    }

    /** For a condition that names its members, and so needs no window. */
    List<VersionRow> ofMembers(DimensionAtRevision reading, SqlFragment members, VersionCursor after, int limit) {
        SqlFragment rest = members.and(after(after, reading));
        return ifLatest(reading, rest, KEY_ORDER, limit)
                .orElseGet(() -> select(reading, both(reading), rest, KEY_ORDER, limit));
    }

    /** Searches backwards, since a member's version at a time is its last to have started by then. */
    Optional<VersionRow> last(DimensionAtRevision reading, SqlFragment ofMember) {
        String order = "valid_from desc";
        return ifLatest(reading, ofMember, order, 1)
                .orElseGet(() -> select(reading, both(reading), ofMember, order, 1))
                .stream()
                .findFirst();
    }

    List<VersionRow> ofMember(DimensionAtRevision reading, MemberKey member) {
        return ofMembers(reading, SqlFragment.member(member), VersionCursor.START, Integer.MAX_VALUE);
    }

    /** The latest revision is all in the version table, unless a load commits just then. */
    private Optional<List<VersionRow>> ifLatest(
            DimensionAtRevision reading, SqlFragment where, String order, int limit) {
        if (reading.revision() != reading.dimension().revision()) {
            return Optional.empty();
        }
        List<VersionRow> rows = select(reading, reading.tables().version(), where, order, limit);
        long latest = dimensions.revisionOf(reading.dimension().id()).orElseThrow(Dimensions::dropped);
        return latest == reading.revision() ? Optional.of(rows) : Optional.empty();
    }

    /**
     * An older revision is partly in the version table and partly in the past. Either may hold hardly any of it, and a
     * plain limit would then read that table to its end. So both are read up to one key, and that window widens.
     */
    private List<VersionRow> throughWindows(DimensionAtRevision reading, SqlFragment where, MemberKey from, int limit) {
        List<VersionRow> rows = new ArrayList<>();
        SqlFragment lower = SqlFragment.ALWAYS;
        MemberKey start = from;
        for (int size = tuning.pageWindow(); rows.size() < limit; size = Math.min(size * WINDOW_GROWTH, MAX_WINDOW)) {
            MemberKey end = windowEnd(reading, start, size);
            SqlFragment window =
                    end == null ? lower : lower.and(SqlFragment.of("member_key <= ?", (Object) end.bytes()));
            rows.addAll(select(reading, both(reading), where.and(window), KEY_ORDER, limit - rows.size()));
            if (end == null) {
                break;
            }
            start = end;
            lower = SqlFragment.of("member_key > ?", (Object) end.bytes());
        }
        return rows;
    }

    /** The key by which either table has so many more rows, or null if neither has. */
    private static @Nullable MemberKey windowEnd(DimensionAtRevision reading, MemberKey start, int size) {
        DimensionTables tables = reading.tables();
        String sql = "select member_key from %s where member_key > ? order by member_key offset " + size + " limit 1";
        return Stream.of(tables.version(), tables.past())
                .flatMap(table -> tables
                        .jdbc()
                        .query(sql.formatted(table), (row, number) -> new MemberKey(row.getBytes(1)), (Object)
                                start.bytes())
                        .stream())
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private static SqlFragment after(VersionCursor place, DimensionAtRevision reading) {
        if (place.equals(VersionCursor.START)) {
            return SqlFragment.ALWAYS;
        }
        byte[] member = place.member().bytes();
        return SqlFragment.of(
                "member_key >= ? and (member_key, valid_from) > (?, ?)",
                member,
                member,
                Sql.parameter(place.validFrom(), reading.scale()));
    }

    private static String both(DimensionAtRevision reading) {
        return reading.tables().versionsAt(reading.revision(), new VersionLayout(reading.definition()).columns());
    }

    private static List<VersionRow> select(
            DimensionAtRevision reading, String source, SqlFragment where, String order, int limit) {
        var layout = new VersionLayout(reading.definition());
        String sql = "select %s from %s version where %s order by %s limit %d"
                .formatted(layout.columns(), source, where.sql(), order, limit);
        return reading.tables()
                .jdbc()
                .query(sql, (row, number) -> layout.read(row), where.arguments().toArray());
    }
}
