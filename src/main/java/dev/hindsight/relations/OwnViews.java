package dev.hindsight.relations;

import dev.hindsight.store.Sharding;
import java.util.EnumSet;
import java.util.Set;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Which views a dimension has, and which it should have. In a database from before {@code <name>_latest}, that name may be
 * another dimension's or a user's. The dimension then goes without the view for as long as the name is taken.
 */
record OwnViews(JdbcTemplate jdbc, String dimension) {

    Set<Relation> existing() {
        return allOrWithoutLatest(hasLatest());
    }

    Set<Relation> wanted() {
        return allOrWithoutLatest(hasLatest() || isFree(Relation.LATEST.nameFor(dimension)));
    }

    private static Set<Relation> allOrWithoutLatest(boolean withLatest) {
        return withLatest ? EnumSet.allOf(Relation.class) : EnumSet.complementOf(EnumSet.of(Relation.LATEST));
    }

    /** The dimension's own view is known by its reading the table of merges. */
    private boolean hasLatest() {
        return Sharding.holds(jdbc, """
                select from pg_rewrite rule join pg_depend on classid = 'pg_rewrite'::regclass and objid = rule.oid
                where ev_class = to_regclass(?) and refobjid = 'hindsight.merge'::regclass
                """, Relation.LATEST.nameFor(dimension));
    }

    /** A view is a type too, so it needs its name among both. */
    private boolean isFree(String name) {
        return Sharding.holds(jdbc, "select where to_regclass(?) is null and to_regtype(?) is null", name, name);
    }
}
