package dev.hindsight.relations;

import dev.hindsight.model.definition.Definition;
import dev.hindsight.store.Sharding;
import java.util.EnumSet;
import java.util.Set;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Which views a dimension has, and which it should have. The name of {@code <name>_latest} or {@code <name>_hierarchy} may be
 * another dimension's or a user's from before. The dimension then goes without that view for as long as the name is taken.
 */
record OwnViews(JdbcTemplate jdbc, String dimension) {

    Set<Relation> existing() {
        Set<Relation> views = EnumSet.allOf(Relation.class);
        views.removeIf(relation -> relation.mayBeTaken() && !has(relation));
        return views;
    }

    Set<Relation> wanted(Definition definition) {
        Set<Relation> views = EnumSet.copyOf(Relation.of(definition));
        views.removeIf(relation -> relation.mayBeTaken() && !has(relation) && !isFree(relation.nameFor(dimension)));
        return views;
    }

    /** The dimension's own view is known by its reading the table of merges. */
    private boolean has(Relation relation) {
        return Sharding.holds(jdbc, """
                select from pg_rewrite rule join pg_depend on classid = 'pg_rewrite'::regclass and objid = rule.oid
                where ev_class = to_regclass(?) and refobjid = 'hindsight.merge'::regclass
                """, relation.nameFor(dimension));
    }

    /** A view is a type too, so it needs its name among both. */
    private boolean isFree(String name) {
        return Sharding.holds(jdbc, "select where to_regclass(?) is null and to_regtype(?) is null", name, name);
    }
}
