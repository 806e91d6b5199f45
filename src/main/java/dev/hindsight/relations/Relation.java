package dev.hindsight.relations;

import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.definition.SystemColumn;
import dev.hindsight.model.time.Grain;
import dev.hindsight.output.FlatColumn;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.ZoneSql;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The views that schema {@code dimensions} has for each dimension. */
public enum Relation {
    MAIN(""),
    CURRENT("_current"),
    HISTORY("_history"),
    SNAPSHOTS("_snapshots"),
    KEYS("_keys"),
    LATEST("_latest"),
    HIERARCHY("_hierarchy");

    static final String AS_OF = "_as_of";

    private final String suffix;

    Relation(String suffix) {
        this.suffix = suffix;
    }

    /** The suffixes that a dimension's name must not end in. Dimensions had names like {@code x_latest} before that view came. */
    public static List<String> suffixes() {
        return List.of(CURRENT.suffix, HISTORY.suffix, SNAPSHOTS.suffix, KEYS.suffix, AS_OF);
    }

    /** The views of a dimension that has this definition. */
    public static Set<Relation> of(Definition definition) {
        return new Hierarchy(definition).exists()
                ? EnumSet.allOf(Relation.class)
                : EnumSet.complementOf(EnumSet.of(HIERARCHY));
    }

    /** Whether its suffix is one that a dimension's name may end in too, so that its name may be taken. */
    public boolean mayBeTaken() {
        return this == LATEST || this == HIERARCHY;
    }

    static String qualified(String name) {
        return "dimensions." + Sql.identifier(name);
    }

    public String suffix() {
        return suffix;
    }

    String nameFor(String dimension) {
        return qualified(dimension + suffix);
    }

    /** The view's column names by identity, in the order that a new view has them. */
    Map<String, String> columns(Definition definition) {
        Map<String, String> names = new LinkedHashMap<>();
        if (this == HIERARCHY) {
            new Hierarchy(definition).fields().forEach(field -> names.put(field.identity(), field.name()));
            return names;
        }
        if (this == SNAPSHOTS || this == KEYS || this == LATEST) {
            SystemColumn lead = this == SNAPSHOTS ? SystemColumn.SNAPSHOT_DATE : SystemColumn.ISSUED_KEY;
            names.put(lead.defaultName(), definition.nameOf(lead));
        }
        FlatColumn.ofViews(definition).forEach(column -> names.put(column.identity(), column.name()));
        return names;
    }

    /** A query whose columns are named by identity. */
    String query(DimensionTables tables, VisibleRows rows) {
        Definition definition = tables.definition();
        String flat = FlatColumn.ofViews(definition).stream()
                .map(column -> column.sql() + " as " + column.identity())
                .collect(Collectors.joining(", "));
        String history = "select " + flat + " from " + rows.versions() + " version";
        String current = history + " where " + VersionLayout.validAt(FlatColumn.nowSql(definition));
        return switch (this) {
            case MAIN -> definition.rules().scdType() == ScdType.TYPE_4 ? current : history;
            case CURRENT -> current;
            case HISTORY -> history;
            case SNAPSHOTS -> snapshots(flat, definition, rows);
            case KEYS -> keys(history, rows);
            case LATEST -> latest(flat, FlatColumn.nowSql(definition), rows);
            case HIERARCHY -> new Hierarchy(definition).query(tables, rows);
        };
    }

    /** The last moment of a day, in the type of the dimension's validity. */
    static String closeOf(String day, Definition definition) {
        return definition.grain() == Grain.DAY
                ? day
                : "(%s - interval '1 microsecond')"
                        .formatted(new ZoneSql(definition.timeZone()).instantOf("(" + day + " + 1)::timestamp"));
    }

    /** The days are distinct already. Saying so again makes PostgreSQL work out each close once, not for each row. The horizon is
     * joined, since Citus would send a condition that calls its function to the workers, which have no catalog.
     */
    private static String snapshots(String flat, Definition definition, VisibleRows rows) {
        return """
                select day as snapshot_date, %s
                from (select distinct day, %s as close from hindsight.snapshot_day, dimensions._horizon(%d) horizon
                      where dimension_id = %3$d and day >= horizon) days
                join %s version on %s
                """.formatted(
                flat, closeOf("day", definition), rows.dimensionId(), rows.versions(), VersionLayout.livingAt("close"));
    }

    /**
     * A version's key stands for that version. A retired key stands for its member's first version that ends after the
     * key's own start, or else for the last. An erased member's keys, and -1, stand for a row of nulls.
     */
    private static String keys(String history, VisibleRows rows) {
        return """
                select surrogate_key as issued_key, * from (%1$s) version
                union all
                select gone.issued_key, version.*
                from ((select distinct on (retired.surrogate_key)
                              retired.surrogate_key as issued_key, version.surrogate_key as resolves_to
                       from %3$s retired left join %2$s version using (member_key)
                       order by retired.surrogate_key, valid_to <= retired.issued_from,
                                case when valid_to > retired.issued_from then version_number else -version_number end)
                      union all
                      select distinct surrogate_key, null::bigint from (%4$s) erased
                      union all
                      select -1, null) gone
                left join (%1$s) version on version.surrogate_key = gone.resolves_to
                """.formatted(history, rows.versions(), rows.retiredKeys(), rows.erasedKeys());
    }

    /**
     * Every key stands for the last version that has started of its member's survivor, or else for the first. A version
     * that ended and was not deleted has a successor, so it is passed over at once.
     *
     * <p>The joins stand outside the union, whose branches have the same types. Only then does PostgreSQL answer for a few
     * facts by index, and for many in parallel. The next version is named by number for a hash join, and by time for an index.
     */
    private static String latest(String flat, String now, VisibleRows rows) {
        return """
                select issued.issued_key, version.*
                from (select surrogate_key as issued_key, member_key from %2$s version
                      union all select surrogate_key, member_key from %3$s retired
                      union all select distinct surrogate_key, null::bytea from (%4$s) erased
                      union all select -1::bigint, null::bytea) issued
                left join %5$s merged using (member_key)
                left join (select %1$s, member_key from %2$s version
                           where (valid_from <= %6$s or version_number = 1) and (valid_to > %6$s or deleted_at is not null)
                             and not exists (
                                 select from %2$s next
                                 where member_key = version.member_key and version_number = version.version_number + 1
                                   and version_number > 1 and valid_from > version.valid_from and valid_from <= %6$s)) version
                    on version.member_key = coalesce(merged.survivor_key, issued.member_key)
                """.formatted(flat, rows.versions(), rows.retiredKeys(), rows.erasedKeys(), rows.merges(), now);
    }
}
