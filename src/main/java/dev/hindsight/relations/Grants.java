package dev.hindsight.relations;

import dev.hindsight.store.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** Remembers the grants on a dimension's views and functions, so that they survive when those are made anew. */
final class Grants {

    private record Grant(
            String object, @Nullable String column, String privilege, String grantee, boolean withGrantOption) {}

    private final JdbcTemplate jdbc;
    private final String[] views;
    private final String[] functions;
    private final List<Grant> before;

    Grants(JdbcTemplate jdbc, List<String> views, List<String> functions) {
        this.jdbc = jdbc;
        this.views = views.toArray(String[]::new);
        this.functions = functions.toArray(String[]::new);
        before = read();
    }

    /** @param columns the names of the columns that each new view has */
    void restore(Map<String, Collection<String>> columns) {
        // Default privileges may have given the new objects more than the old ones had.
        read().forEach(grant -> jdbc.execute("revoke all on " + grant.object() + " from " + grant.grantee()));
        for (Grant grant : before) {
            if (grant.column() == null
                    || columns.getOrDefault(grant.object(), List.of()).contains(grant.column())) {
                jdbc.execute("grant %s%s on %s to %s%s"
                        .formatted(
                                grant.privilege(),
                                grant.column() == null ? "" : " (" + Sql.identifier(grant.column()) + ")",
                                grant.object(),
                                grant.grantee(),
                                grant.withGrantOption() ? " with grant option" : ""));
            }
        }
    }

    private List<Grant> read() {
        return jdbc.query(
                """
                with views as (select name, c.* from unnest(?::text[]) name join pg_class c on c.oid = name::regclass),
                objects as (
                    select name, null::text as column_name, relacl as acl, relowner as owner from views
                    union all
                    select name, attname::text, attacl, relowner from views join pg_attribute on attrelid = views.oid
                    union all
                    select 'function ' || name, null, coalesce(proacl, acldefault('f', proowner)), proowner
                    from unnest(?::text[]) name join pg_proc on pg_proc.oid = to_regprocedure(name))
                select name, column_name, privilege_type,
                       case grantee when 0 then 'public' else grantee::regrole::text end, is_grantable
                from objects, aclexplode(acl) where grantee <> owner
                """,
                (row, number) -> new Grant(
                        row.getString(1), row.getString(2), row.getString(3), row.getString(4), row.getBoolean(5)),
                views,
                functions);
    }
}
