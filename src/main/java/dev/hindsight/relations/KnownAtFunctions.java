package dev.hindsight.relations;

import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.ZoneSql;
import java.util.List;
import java.util.function.Function;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * {@code <name>_history_known_at} and {@code <name>_keys_known_at}: those views as they stood at a time. Old rows are in
 * no view, so the functions run with the service's rights, and themselves check that the caller may read the view. Before the horizon
 * they give no rows.
 */
final class KnownAtFunctions {

    private static final List<Relation> RELATIONS = List.of(Relation.HISTORY, Relation.KEYS);

    private final String dimension;

    KnownAtFunctions(String dimension) {
        this.dimension = dimension;
    }

    List<String> signatures() {
        return RELATIONS.stream().map(this::signature).toList();
    }

    boolean exist(JdbcTemplate jdbc) {
        return signatures().stream()
                .allMatch(signature -> Boolean.TRUE.equals(
                        jdbc.queryForObject("select to_regprocedure(?) is not null", Boolean.class, signature)));
    }

    /**
     * Each function's declaration, from its signature on.
     *
     * @param columns the identities of each view's columns, in its order
     */
    List<String> declarations(DimensionTables tables, Function<Relation, List<String>> columns) {
        VisibleRows rows = VisibleRows.at("known_revision", tables);
        String published = tables.sharding().isSharded()
                ? " and number <= " + PublishedRevisions.subquery(tables.dimensionId())
                : "";
        return RELATIONS.stream()
                .map(relation -> """
                %1$s returns setof %2$s
                language plpgsql stable strict security definer set search_path = pg_catalog, pg_temp as $body$
                declare
                    known_revision bigint;
                begin
                    if not has_table_privilege(coalesce(nullif(current_setting('role'), 'none'), session_user)::name, '%2$s', 'select') then
                        raise insufficient_privilege using message = 'permission denied for view %2$s';
                    end if;
                    if $1 < (select %7$s from dimensions._horizon(%3$d) day) then
                        return;
                    end if;
                    known_revision := (select coalesce(max(number), 0) from hindsight.revision where dimension_id = %3$d and made_at <= $1%4$s);
                    return query select %5$s from (%6$s) flat;
                end $body$
                """.formatted(
                                signature(relation),
                                relation.nameFor(dimension),
                                tables.dimensionId(),
                                published,
                                String.join(", ", columns.apply(relation)),
                                relation.query(tables, rows),
                                new ZoneSql(tables.scale().zone()).instantOf("day::timestamp")))
                .toList();
    }

    private String signature(Relation relation) {
        return Relation.qualified(dimension + relation.suffix() + "_known_at") + "(timestamptz)";
    }
}
