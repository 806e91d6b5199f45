package dev.hindsight.store;

import dev.hindsight.history.PastRow;
import dev.hindsight.history.VersionRow;
import dev.hindsight.model.Definition;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Tick;
import dev.hindsight.model.TimeScale;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.springframework.jdbc.core.RowCallbackHandler;

/** A dimension's version rows as a writer needs them. */
public final class VersionStore {

    private final DimensionTables tables;
    private final TimeScale scale;
    private final VersionLayout layout;
    private final String selectList;

    /** During a redefinition, the definition that the tables have is not yet the wanted one. */
    public VersionStore(DimensionTables tables, Definition stored, Definition wanted) {
        this.tables = tables;
        scale = wanted.timeScale();
        layout = new VersionLayout(wanted);
        selectList = layout.columnsFrom(stored);
    }

    /** Each member's rows in time order. */
    public Map<MemberKey, List<VersionRow>> read(Collection<MemberKey> members) {
        Map<MemberKey, List<VersionRow>> rows = new HashMap<>();
        String sql = "select " + selectList + " from " + tables.version() + " where member_key = any (?)";
        tables.queryMembers(sql, members, result -> {
            VersionRow row = layout.read(result);
            rows.computeIfAbsent(row.member(), member -> new ArrayList<>()).add(row);
        });
        rows.values()
                .forEach(own ->
                        own.sort(Comparator.comparing(row -> row.version().validFrom())));
        return rows;
    }

    /** Each member's last row, or nothing if those come to more than {@code maxBytes}. */
    public Optional<Map<MemberKey, VersionRow>> readLast(Collection<MemberKey> members, long maxBytes) {
        Map<MemberKey, VersionRow> last = new HashMap<>();
        boolean fit = tables.queryMembersWithin(
                maxBytes, tables.sharding().lastRows(tables.version(), selectList), members, result -> {
                    VersionRow row = layout.read(result);
                    last.put(row.member(), row);
                    return row.version().cells().weight();
                });
        return fit ? Optional.of(last) : Optional.empty();
    }

    /** The members' past rows that have one of the given starts. */
    public Map<MemberKey, List<PastRow>> readPast(Map<MemberKey, Set<Tick>> starts) {
        Map<MemberKey, List<PastRow>> rows = new HashMap<>();
        if (starts.isEmpty()) {
            return rows;
        }
        var all = new TreeSet<Tick>();
        starts.values().forEach(all::addAll);
        String sql = """
                select %s, replaced_revision,
                       exists (select from %s r where r.member_key = p.member_key
                               and r.surrogate_key = p.surrogate_key and r.revived_revision is null)
                from %s p where member_key = any (?) and valid_from between ? and ?
                """.formatted(selectList, tables.retired(), tables.past());
        RowCallbackHandler handler = result -> {
            VersionRow row = layout.read(result);
            if (starts.getOrDefault(row.member(), Set.of())
                    .contains(row.version().validFrom())) {
                rows.computeIfAbsent(row.member(), member -> new ArrayList<>())
                        .add(new PastRow(
                                row, result.getLong(layout.width() + 1), result.getBoolean(layout.width() + 2)));
            }
        };
        tables.queryMembers(
                sql, starts.keySet(), handler, Sql.parameter(all.first(), scale), Sql.parameter(all.last(), scale));
        return rows;
    }

    public void forLivingMembers(Tick time, Consumer<MemberKey> members) {
        Object at = Sql.parameter(time, scale);
        String sql = "select member_key from " + tables.version() + " where " + VersionLayout.livingAt("?");
        RowCallbackHandler handler = row -> members.accept(new MemberKey(row.getBytes(1)));
        tables.jdbc().query(sql, handler, at, at, at);
    }

    /** Stops counting at the limit. */
    public long countLiving(Tick time, long limit) {
        Object at = Sql.parameter(time, scale);
        String sql = "select count(*) from (select member_key from %s where %s order by member_key limit ?) living"
                .formatted(tables.version(), VersionLayout.livingAt("?"));
        return Objects.requireNonNull(tables.jdbc().queryForObject(sql, Long.class, at, at, at, limit));
    }

    public long countLivingAmong(List<MemberKey> members, Tick time) {
        Object at = Sql.parameter(time, scale);
        String sql = "select count(*) from %s where member_key = any (?) and %s"
                .formatted(tables.version(), VersionLayout.livingAt("?"));
        var count = new AtomicLong();
        tables.queryMembers(sql, members, row -> count.addAndGet(row.getLong(1)), at, at, at);
        return count.get();
    }
}
