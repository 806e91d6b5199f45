package dev.hindsight.relations;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Turn;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.output.FlatColumn;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sharding;
import dev.hindsight.store.Sql;
import dev.hindsight.store.erasure.ErasedKeys;
import dev.hindsight.store.merge.MergeRows;
import dev.hindsight.store.schema.TableSchema;
import dev.hindsight.store.version.VersionsAndPast;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;

/** Keeps a dimension's tables, and its views and functions in schema {@code dimensions}, in step with its definition. */
public final class Relations {

    private final Turn turn;
    private final DimensionTables tables;
    private final JdbcTemplate jdbc;
    private final TableSchema schema;
    private final VersionsAndPast versionsAndPast;
    private final String dimension;
    private final OwnViews views;
    private final AsOfFunctions functions;
    private final KnownAtFunctions knownAt;

    /** Make this before the turn first uses the dimension's tables, and before it gives the dimension a new definition. */
    public Relations(Turn turn) {
        this.turn = turn;
        tables = turn.tables();
        jdbc = tables.jdbc();
        schema = new TableSchema(tables);
        versionsAndPast = new VersionsAndPast(tables);
        dimension = turn.dimension().name();
        views = new OwnViews(jdbc, dimension);
        functions = new AsOfFunctions(dimension, tables.dimensionId());
        knownAt = new KnownAtFunctions(dimension);
        tables.sharding().prepareForDdl(jdbc);
    }

    /**
     * Whether the relations are all there, and were made for this kind of database and with this Java's rules for the
     * dimension's zone. The functions show the last two.
     */
    static boolean areUpToDate(Dimension dimension, JdbcTemplate jdbc, Sharding sharding) {
        var views = new OwnViews(jdbc, dimension.name());
        return views.existing().equals(views.wanted(dimension.definition()))
                && new AsOfFunctions(dimension.name(), dimension.id())
                        .areUpToDate(jdbc, dimension.definition(), sharding)
                && new KnownAtFunctions(dimension.name()).exist(jdbc);
    }

    public void create() {
        RetriedDdl.run(jdbc, () -> {
            schema.create();
            versionsAndPast.create();
            PublishedRevisions.setWithViews(tables, turn.dimension().revision());
            declare("create", Relation.of(tables.definition()), tables.definition(), Map.of());
        });
    }

    public void drop() {
        RetriedDdl.runOnTables(jdbc, schema, () -> {
            dropViewsAndFunctions();
            schema.drop();
            versionsAndPast.drop();
            new MergeRows(tables).drop();
            new ErasedKeys(tables).drop();
        });
    }

    /**
     * Changes the views in place where PostgreSQL allows it, so that users' own views survive. If the definition is a new
     * one, the turn must go on to make a revision.
     */
    public void changeTo(Definition after) {
        change(after, () -> {});
    }

    /** Brings the relations up to date. */
    public void refresh() {
        refreshAfter(() -> {});
    }

    /** Locks the relations' readers out, changes the tables, and then brings the relations up to date. */
    public void refreshAfter(Runnable alterTables) {
        change(tables.definition(), alterTables);
    }

    private void change(Definition after, Runnable onceLocked) {
        Definition before = tables.definition();
        RetriedDdl.runOnTables(jdbc, schema, () -> {
            lockViews();
            if (!before.equals(after)) {
                holdFollowers(after);
            }
            onceLocked.run();
            dropHierarchyUnlessIn(after);
            PublishedRevisions.setWithViews(
                    tables, before.equals(after) ? turn.dimension().revision() : turn.nextRevision());
            Map<Relation, List<String>> order = new EnumMap<>(Relation.class);
            for (Relation relation : views.existing()) {
                order.put(relation, rename(relation, before, after));
            }
            // Even if this view is new, its columns line up with those of the keys.
            order.putIfAbsent(Relation.LATEST, Objects.requireNonNull(order.get(Relation.KEYS)));
            // This view never gains a column in place, so it keeps the order of a new one.
            order.remove(Relation.HIERARCHY);
            if (keepsColumns(after)) {
                replaceInPlace(after, order);
            } else {
                dropAndCreate(after, order);
            }
        });
    }

    /**
     * Readers lock a view and then its table, so taking the locks in that order cannot deadlock with them. This statement
     * changes nothing. Unlike {@code LOCK}, it locks the view alone and not the tables below it.
     */
    private void lockViews() {
        viewNames().forEach(view -> jdbc.execute("alter view " + view + " reset (check_option)"));
    }

    /**
     * Locks the followers' views along with this dimension's if they may change too. Later, a star join could be holding
     * theirs while it waits for these. On Citus, their revisions are then published by the commit, as this one is.
     */
    private void holdFollowers(Definition after) {
        if (tables.sharding().isSharded()
                || !turn.followedColumns(tables.definition()).equals(turn.followedColumns(after))) {
            for (Turn follower : turn.descendants()) {
                new Relations(follower).lockViews();
                PublishedRevisions.setWithViewsAtCommit(follower);
            }
        }
    }

    /** The other views stay, and so do the users' own views on them. */
    private void dropHierarchyUnlessIn(Definition after) {
        if (losesHierarchy(after)) {
            jdbc.execute("drop view " + Relation.HIERARCHY.nameFor(dimension));
        }
    }

    private boolean losesHierarchy(Definition after) {
        return !new Hierarchy(after).exists() && views.existing().contains(Relation.HIERARCHY);
    }

    /** Refuses what {@link #changeTo} would refuse, and changes nothing. */
    public void check(Definition after) {
        if (!keepsColumns(after)) {
            tryOut(this::dropViewsAndFunctions);
        } else if (losesHierarchy(after)) {
            tryOut(() -> dropHierarchyUnlessIn(after));
        }
    }

    private void tryOut(Runnable ddl) {
        RetriedDdl.run(jdbc, () -> {
            jdbc.execute("savepoint trial");
            ddl.run();
            jdbc.execute("rollback to savepoint trial");
        });
    }

    private void replaceInPlace(Definition after, Map<Relation, List<String>> order) {
        Runnable replaceViews = () -> declare("create or replace", views.wanted(after), after, order);
        if (schema.mustBeAlteredFor(after) || !versionsAndPast.isAsNeeded()) {
            versionsAndPast.recreateAround(() -> schema.alterFor(after), replaceViews);
        } else {
            replaceViews.run();
        }
    }

    private void dropAndCreate(Definition after, Map<Relation, List<String>> order) {
        var grants = new Grants(jdbc, viewNames(), signatures());
        dropViewsAndFunctions();
        versionsAndPast.recreateAround(
                () -> schema.alterFor(after), () -> declare("create", views.wanted(after), after, order));
        grants.restore(Stream.of(Relation.values())
                .collect(Collectors.toMap(
                        relation -> relation.nameFor(dimension),
                        relation -> relation.columns(after).values())));
    }

    private boolean keepsColumns(Definition after) {
        Map<String, ColumnType> types = new HashMap<>();
        FlatColumn.ofViews(after).forEach(column -> types.put(column.identity(), column.type()));
        return FlatColumn.ofViews(tables.definition()).stream()
                        .allMatch(column -> column.type() == types.get(column.identity()))
                && keepsKeyOfHierarchy(after);
    }

    /** An empty dimension can take another key without losing a column of its other views. */
    private boolean keepsKeyOfHierarchy(Definition after) {
        List<Definition> both = List.of(tables.definition(), after);
        return !both.stream().allMatch(definition -> new Hierarchy(definition).exists())
                || both.stream()
                                .map(definition -> List.copyOf(
                                        Relation.HIERARCHY.columns(definition).keySet()))
                                .distinct()
                                .count()
                        == 1;
    }

    /** @return the identities of the view's columns, in its order */
    private List<String> rename(Relation relation, Definition before, Definition after) {
        String view = relation.nameFor(dimension);
        Map<String, String> old = relation.columns(before);
        Map<String, String> wanted = relation.columns(after);
        List<String> names = jdbc.query(
                "select attname from pg_attribute where attrelid = ?::regclass and attnum > 0 order by attnum",
                (row, number) -> row.getString(1),
                view);
        List<String> identities = old.keySet().stream()
                .sorted(Comparator.comparingInt(identity -> names.indexOf(old.get(identity))))
                .toList();
        old.entrySet().removeIf(column -> column.getValue().equals(wanted.get(column.getKey())));
        // By way of a name that no column can have, since two columns may swap theirs.
        String rename = "alter view " + view + " rename column %s to %s";
        old.forEach((identity, name) -> jdbc.execute(rename.formatted(Sql.identifier(name), "_" + identity)));
        old.keySet().stream()
                .filter(wanted::containsKey)
                .forEach(identity -> jdbc.execute(rename.formatted(
                        "_" + identity, Sql.identifier(Objects.requireNonNull(wanted.get(identity))))));
        return identities;
    }

    /** Selecting from a subquery also makes the views read-only. */
    private void declare(
            String verb, Set<Relation> relations, Definition definition, Map<Relation, List<String>> order) {
        DimensionTables altered = tables.under(definition);
        VisibleRows rows = VisibleRows.of(altered);
        for (Relation relation : relations) {
            Map<String, String> names = relation.columns(definition);
            String columns = inOrder(relation, definition, order).stream()
                    .map(identity -> identity + " as " + Sql.identifier(Objects.requireNonNull(names.get(identity))))
                    .collect(Collectors.joining(", "));
            jdbc.execute("%s view %s as select %s from (%s) flat"
                    .formatted(verb, relation.nameFor(dimension), columns, relation.query(altered, rows)));
        }
        Stream.concat(
                        functions.declarations(definition, tables.sharding()).stream(),
                        knownAt.declarations(altered, relation -> inOrder(relation, definition, order)).stream())
                .forEach(function -> jdbc.execute(verb + " function " + function));
    }

    /** The identities of a view's columns: those that it has keep their order, and new ones go last. */
    private static List<String> inOrder(Relation relation, Definition definition, Map<Relation, List<String>> order) {
        Set<String> wanted = relation.columns(definition).keySet();
        return Stream.concat(order.getOrDefault(relation, List.of()).stream(), wanted.stream())
                .distinct()
                .filter(wanted::contains)
                .toList();
    }

    private List<String> signatures() {
        return Stream.concat(functions.signatures().stream(), knownAt.signatures().stream())
                .toList();
    }

    private void dropViewsAndFunctions() {
        jdbc.execute("drop function if exists " + String.join(", ", signatures()));
        jdbc.execute("drop view " + String.join(", ", viewNames()));
    }

    private List<String> viewNames() {
        return views.existing().stream()
                .map(relation -> relation.nameFor(dimension))
                .toList();
    }
}
