package dev.hindsight.relations;

import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.model.definition.SystemColumn;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.time.Grain;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.output.FlatColumn;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.KeySql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The relation {@code <name>_hierarchy}: each member's ancestors through time, by every reference of a dimension to itself. */
public record Hierarchy(Definition definition) {

    /**
     * One column of the relation.
     *
     * @param identity stays the same when the name changes
     * @param sql its value in a row of the query's joins
     */
    public record Field(String identity, String name, ColumnType type, String sql) {}

    public boolean exists() {
        return !references().isEmpty();
    }

    /** The columns in order: the reference, the member's key, the ancestor's, the depth, the start and the end. */
    public List<Field> fields() {
        List<Field> fields = new ArrayList<>();
        fields.add(new Field("reference", "reference", ColumnType.TEXT, "reference"));
        key().forEach(part ->
                fields.add(new Field(part.identity(), part.name(), part.type(), "member." + part.identity())));
        key().forEach(part -> fields.add(new Field(
                "ancestor_" + part.identity(), "ancestor_" + part.name(), part.type(), "ancestor." + part.identity())));
        fields.add(new Field("depth", "depth", ColumnType.INTEGER, "depth"));
        FlatColumn.ofViews(definition).stream()
                .filter(time -> time.is(SystemColumn.VALID_FROM) || time.is(SystemColumn.VALID_TO))
                .forEach(time -> fields.add(new Field(time.identity(), time.name(), time.type(), time.sql())));
        return fields;
    }

    /** Refuses a definition under which two of the columns would have one name. Some databases ignore letter case there. */
    public void check() {
        Set<String> names = new HashSet<>();
        for (Field field : exists() ? fields() : List.<Field>of()) {
            if (!names.add(field.name().toLowerCase(Locale.ROOT))) {
                throw ErrorCode.INVALID_DEFINITION.problem(
                        "The dimension refers to itself, and its hierarchy would have two columns named %s. Give the key's column, or the system column, another name."
                                .formatted(field.name()));
            }
        }
    }

    /** A query for the {@link #fields} at a revision. */
    public String at(long revision, DimensionTables tables) {
        return query(tables, VisibleRows.at(Long.toString(revision), tables));
    }

    /** The versions are read once, and on Citus gathered on the coordinator, where a function walks up from each member. */
    String query(DimensionTables tables, VisibleRows rows) {
        List<Reference> references = references();
        List<String> parents = new ArrayList<>();
        List<String> ways = new ArrayList<>();
        for (int at = 0; at < references.size(); at++) {
            parents.add(KeySql.parentOf(references.get(at), tables) + " as parent_" + at);
            ways.add(waysUp(references.get(at), "parent_" + at));
        }
        return """
                with version as materialized (select member_key, valid_from, valid_to, %s, %s from %s version),
                merges as materialized (select array_agg(member_key) as merged, array_agg(survivor_key) as survivors from %s merged),
                member as (select distinct on (member_key) * from version)
                select %s
                from (%s) way
                join (select member_key, %7$s from member) member using (member_key)
                join (select member_key, %7$s from member) ancestor on ancestor.member_key = way.ancestor_key
                """.formatted(
                        join(key(), part -> part.sql() + " as " + part.identity()),
                        String.join(", ", parents),
                        rows.versions(),
                        rows.merges(),
                        join(fields(), field -> field.sql() + " as " + field.identity()),
                        String.join(" union all ", ways),
                        join(key(), FlatColumn::identity));
    }

    /** The function takes instants, so a day goes there and back as its start in UTC. A reference's name has no quote. */
    private String waysUp(Reference reference, String parent) {
        boolean byDay = definition.grain() == Grain.DAY;
        String there = byDay ? "%s::timestamp at time zone 'UTC'" : "%s";
        String back = byDay ? "(%s at time zone 'UTC')::date" : "%s";
        return """
                select '%s'::text as reference, member_key, ancestor_key, depth, %s as valid_from, %s as valid_to
                from (select array_agg(member_key) as members, array_agg(%s) as parents, array_agg(%s) as starts, array_agg(%s) as ends
                      from version) versions,
                     merges, hindsight_store.ancestors(members, parents, starts, ends, merged, survivors)
                """.formatted(
                        reference.name(),
                        back.formatted("lower(period)"),
                        back.formatted("upper(period)"),
                        parent,
                        there.formatted("valid_from"),
                        there.formatted("valid_to"));
    }

    private List<Reference> references() {
        return definition.references().stream().filter(Reference::leadsToItself).toList();
    }

    private List<FlatColumn> key() {
        return FlatColumn.ofViews(definition).stream()
                .filter(column -> definition.key().contains(column.name()))
                .sorted(Comparator.comparingInt(column -> definition.key().indexOf(column.name())))
                .toList();
    }

    private static <T> String join(List<T> items, Function<T, String> sql) {
        return items.stream().map(sql).collect(Collectors.joining(", "));
    }
}
