package dev.hindsight.relations;

import dev.hindsight.model.Definition;
import dev.hindsight.model.Grain;
import dev.hindsight.model.ScdType;
import dev.hindsight.model.SystemColumn;
import dev.hindsight.output.FlatColumn;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.VersionLayout;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The views that schema {@code dimensions} has for each dimension. */
public enum Relation {
    MAIN(""),
    CURRENT("_current"),
    HISTORY("_history"),
    SNAPSHOTS("_snapshots"),
    KEYS("_keys");

    static final String AS_OF = "_as_of";

    private final String suffix;

    Relation(String suffix) {
        this.suffix = suffix;
    }

    /** What a dimension's name must not end in. */
    public static List<String> suffixes() {
        return Stream.concat(Stream.of(values()).map(relation -> relation.suffix), Stream.of(AS_OF))
                .filter(suffix -> !suffix.isEmpty())
                .toList();
    }

    static String qualified(String name) {
        return "dimensions." + Sql.identifier(name);
    }

    String nameFor(String dimension) {
        return qualified(dimension + suffix);
    }

    /** The view's column names by identity, in the order that a new view has them. */
    Map<String, String> columns(Definition definition) {
        Map<String, String> names = new LinkedHashMap<>();
        if (this == SNAPSHOTS || this == KEYS) {
            SystemColumn lead = this == KEYS ? SystemColumn.ISSUED_KEY : SystemColumn.SNAPSHOT_DATE;
            names.put(lead.defaultName(), definition.nameOf(lead));
        }
        FlatColumn.ofViews(definition).forEach(column -> names.put(column.identity(), column.name()));
        return names;
    }

    /** A query whose columns are named by identity. */
    String rows(Definition definition, DimensionTables tables) {
        String flat = FlatColumn.ofViews(definition).stream()
                .map(column -> column.sql() + " as " + column.identity())
                .collect(Collectors.joining(", "));
        String history = "select " + flat + " from " + tables.version();
        String current = history + " where " + VersionLayout.validAt(FlatColumn.nowSql(definition));
        return switch (this) {
            case MAIN -> definition.scdType() == ScdType.TYPE_4 ? current : history;
            case CURRENT -> current;
            case HISTORY -> history;
            case SNAPSHOTS ->
                """
                select day as snapshot_date, %s
                from (select day, %s as close from hindsight.snapshot_day where dimension_id = %d) days
                join %s on %s
                """.formatted(
                                flat,
                                closeOf("day", definition),
                                tables.dimensionId(),
                                tables.version(),
                                VersionLayout.livingAt("close"));
            case KEYS -> """
                select surrogate_key as issued_key, * from (%1$s) version
                union all
                select gone.issued_key, version.*
                from ((select distinct on (retired.surrogate_key)
                              retired.surrogate_key as issued_key, version.surrogate_key as resolves_to
                       from %3$s retired left join %2$s version using (member_key)
                       where revived_revision is null
                       order by retired.surrogate_key, valid_to <= retired.issued_from,
                                case when valid_to > retired.issued_from then version_number else -version_number end)
                      union all
                      select distinct surrogate_key, null::bigint from hindsight.erased_version where dimension_id = %4$d
                      union all
                      select -1, null) gone
                left join (%1$s) version on version.surrogate_key = gone.resolves_to
                """.formatted(history, tables.version(), tables.retired(), tables.dimensionId());
        };
    }

    /** The close of a day, in the type of the dimension's validity. */
    static String closeOf(String day, Definition definition) {
        return definition.grain() == Grain.DAY
                ? day
                : "((%s + 1)::timestamp at time zone %s - interval '1 microsecond')"
                        .formatted(day, Sql.zone(definition.timeZone()));
    }
}
