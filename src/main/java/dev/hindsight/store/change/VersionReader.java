package dev.hindsight.store.change;

import dev.hindsight.history.keys.IssuedKey;
import dev.hindsight.history.keys.PastRow;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.model.value.Values;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.version.ShownVersions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads the latest version rows, past rows and retired keys that a recomputation starts from. */
public final class VersionReader {

    private final DimensionTables tables;
    private final TimeScale scale;
    private final VersionLayout layout;
    private final ShownVersions shown;

    /** @param wanted the definition to read under, which the tables do not have yet while a redefinition is previewed */
    public VersionReader(DimensionTables tables, Definition wanted) {
        this.tables = tables;
        layout = tables.under(wanted).layout();
        scale = layout.scale();
        shown = ShownVersions.ofNamedMembers(tables);
    }

    /** Each member's rows in time order, or nothing if they weigh more than {@code maxWeight}. */
    public Optional<MemberVersions> read(List<MemberKey> members, long maxWeight) {
        return read(
                members,
                maxWeight,
                keys -> SqlFragment.format(
                        "select %s, is_overwritten from %s version where member_key = any (%s) order by member_key, valid_from",
                        selectList(), shown.latestForWriter(), keys));
    }

    /** Each member's rows in time order with null in every cell, or nothing if they weigh more than {@code maxWeight}. */
    public Optional<MemberVersions> readWithoutValues(List<MemberKey> members, long maxWeight) {
        var nulls = new Values(new Object[layout.definition().cells().size()]);
        Map<MemberKey, List<VersionRow>> rows = new HashMap<>();
        var room = new AtomicLong(maxWeight);
        boolean fit = tables.takeRows(
                members,
                keys -> SqlFragment.format(
                        "select %s from %s where member_key = any (%s) order by member_key, valid_from",
                        VersionLayout.selectListWithoutValues(), tables.version(), keys),
                result -> {
                    VersionRow row = layout.readWith(nulls, result);
                    rows.computeIfAbsent(row.member(), member -> new ArrayList<>())
                            .add(row);
                    return room.addAndGet(
                                    -ValueInterner.ROW_BYTES - row.member().bytes().length)
                            >= 0;
                });
        return fit ? Optional.of(new MemberVersions(rows, Set.of())) : Optional.empty();
    }

    /** Each member's last rows in time order, or nothing if they weigh more than {@code maxWeight}. */
    public Optional<MemberVersions> readLast(List<MemberKey> members, int count, long maxWeight) {
        String query = tables.sharding().canProbeRowByRow() ? """
                select %1$s, is_overwritten from unnest(%3$s::bytea[]) wanted,
                    lateral (select * from %2$s version where member_key = wanted order by valid_from desc limit %4$s) last
                """ : """
                select %1$s, is_overwritten
                from (select *, row_number() over (partition by member_key order by valid_from desc) as from_end
                      from %2$s version where member_key = any (%3$s)) numbered
                where from_end <= %4$s
                """;
        return read(
                members,
                maxWeight,
                keys -> SqlFragment.format(query, selectList(), shown.latestForWriter(), keys, count));
    }

    /** Hands over the members' past rows whose starts are in the range, ends included. */
    public void forPastRows(Set<MemberKey> members, Tick from, Tick to, Consumer<PastRow> rows) {
        // Keys go by versioned values, so overwrites matter only to a column that has since been made a versioned one.
        List<Cell> versioned = layout.definition().attributesWhere(ScdType::opensVersions).stream()
                .map(column -> new Cell(column, Cell.Aspect.VALUE))
                .toList();
        List<String> pasts = shown.mayCoverAny(versioned) ? shown.formerStates() : List.of(tables.past());
        pasts.forEach(past -> tables.forEachRow(
                members,
                keys -> SqlFragment.format(
                        """
                select %1$s, replaced_revision, retired_key is not null
                from %3$s past
                left join (select member_key as retired_member, surrogate_key as retired_key from %2$s
                           where revived_revision is null) retired
                    on retired_member = member_key and retired_key = surrogate_key
                where member_key = any (%4$s) and valid_from between %5$s and %6$s
                """,
                        selectList(),
                        tables.retired(),
                        past,
                        keys,
                        SqlFragment.value(from, scale),
                        SqlFragment.value(to, scale)),
                row -> rows.accept(new PastRow(
                        layout.read(row), row.getLong(layout.width() + 1), row.getBoolean(layout.width() + 2)))));
    }

    public void forRetiredKeys(Set<MemberKey> members, BiConsumer<MemberKey, IssuedKey> retired) {
        tables.forEachRow(
                members,
                keys -> SqlFragment.format("""
                select member_key, surrogate_key, retired.issued_from, min(row_added_at)
                from %1$s retired
                left join (select member_key, surrogate_key, row_added_at from %2$s where member_key = any (%3$s)) past
                    using (member_key, surrogate_key)
                where member_key = any (%3$s) and revived_revision is null
                group by member_key, surrogate_key, retired.issued_from
                """, tables.retired(), tables.past(), keys),
                row -> retired.accept(new MemberKey(row.getBytes(1)), issuedKey(row, (Instant)
                        Sql.read(row, 4, ColumnType.TIMESTAMP))));
    }

    /** Hands over every retired key, in no order, and without the time at which it was added. */
    public void forAllRetiredKeys(BiConsumer<MemberKey, IssuedKey> retired) {
        tables.forEachNarrowRow(
                SqlFragment.format(
                        "select member_key, surrogate_key, issued_from from %s where revived_revision is null",
                        tables.retired()),
                row -> retired.accept(new MemberKey(row.getBytes(1)), issuedKey(row, null)));
    }

    private String selectList() {
        return layout.selectListFrom(tables.layout());
    }

    private IssuedKey issuedKey(ResultSet row, @Nullable Instant addedAt) throws SQLException {
        return new IssuedKey(
                new SurrogateKey(row.getLong(2)), Objects.requireNonNull(Sql.readTick(row, 3, scale)), addedAt);
    }

    private Optional<MemberVersions> read(List<MemberKey> members, long maxWeight, UnaryOperator<SqlFragment> query) {
        Map<MemberKey, List<VersionRow>> rows = new HashMap<>();
        Set<MemberKey> overwritten = new HashSet<>();
        var values = new ValueInterner(tables.hugeValues());
        boolean fit = tables.takeRows(members, query, result -> {
            VersionRow row = values.shareKeyAndTimes(layout.read(result, values::share));
            rows.computeIfAbsent(row.member(), member -> new ArrayList<>(2)).add(row);
            if (result.getBoolean(layout.width() + 1)) {
                overwritten.add(row.member());
            }
            return values.weight() <= maxWeight;
        });
        rows.values()
                .forEach(own ->
                        own.sort(Comparator.comparing(row -> row.version().validFrom())));
        return fit ? Optional.of(new MemberVersions(rows, overwritten)) : Optional.empty();
    }
}
