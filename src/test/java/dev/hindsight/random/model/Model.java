package dev.hindsight.random.model;

import dev.hindsight.random.model.Load.Fate;
import dev.hindsight.random.scenario.Batch;
import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.MergeBatch;
import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.random.scenario.Star;
import dev.hindsight.random.scenario.Step;
import dev.hindsight.random.scenario.Values;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One dimension by the rules alone. After each step it recomputes every member from every active load, and so do its followers. */
public final class Model {
    /** All of the star's models, parents first. */
    private final List<Model> models;

    private final Journal journal;
    private final Keys keys = new Keys();
    private final List<Table> tables = new ArrayList<>(List.of(Table.EMPTY));
    private final List<Integer> tableBeforeLoad = new ArrayList<>();
    private final Map<Integer, Instant> inferredFrom = new HashMap<>();
    private final Set<Integer> erased = new HashSet<>();
    private final Set<ErasedValue> erasedValues = new HashSet<>();
    private final List<Merge> merges = new ArrayList<>();
    private final List<List<Groups.Listed>> listedMerges = new ArrayList<>(List.of(List.of()));
    private Definition definition;

    private Model(Definition definition, List<Model> models) {
        this.models = models;
        this.definition = definition;
        this.journal = new Journal(definition.calendar());
    }

    public static List<Model> of(Star star) {
        List<Model> models = new ArrayList<>();
        star.definitions().forEach(definition -> models.add(new Model(definition, models)));
        return Collections.unmodifiableList(models);
    }

    public Star star() {
        return new Star(models.stream().map(Model::definition).toList());
    }

    public int place() {
        return models.indexOf(this);
    }

    Parents parents() {
        return new Parents(
                definition, star(), dimension -> models.get(dimension).table());
    }

    public Definition definition() {
        return definition;
    }

    public Journal journal() {
        return journal;
    }

    public Keys keys() {
        return keys;
    }

    /** The table after each step, under today's columns and without the members erased since. */
    public List<Table> tables() {
        return Collections.unmodifiableList(tables);
    }

    public Table table() {
        return tables.get(tables.size() - 1);
    }

    /** The merges that counted with one of the tables, without those that name a member erased since. */
    public List<Groups.Listed> mergesOf(int table) {
        return listedMerges.get(table);
    }

    public Reading load(Batch batch) {
        Reading reading = read(batch);
        Definition.Guards guards = definition.guardsOf(definition.feed(batch.feed()));
        boolean ignored = guards.repeatedSnapshot().equals("ignore")
                && journal.sameSnapshot(reading.load()).isPresent();
        Set<String> refusals = new TreeSet<>(reading.refusals());
        if (refusals.isEmpty() && !ignored) {
            refusals.addAll(new MassGuards(
                            definition,
                            journal.active(),
                            journal.sameSnapshot(reading.load()).map(journal::get),
                            table())
                    .refusals(batch, reading));
        }
        reading = reading.with(!refusals.isEmpty() ? Fate.FAILED : ignored ? Fate.IGNORED : Fate.ACCEPTED, refusals);
        journal.add(reading.load());
        if (reading.load().fate() == Fate.ACCEPTED) {
            reading.unknownKeys().forEach(keys::importUnknown);
        }
        tableBeforeLoad.add(tables.size() - 1);
        recomputeAll();
        return reading;
    }

    /** Adds a batch that the service has taken, whatever the guards say. Hints from before the horizon are moved up to it. */
    public void accept(Batch batch, Fate fate, Instant horizon) {
        journal.add(read(batch).load().with(fate).changing(row -> row.hintedFrom(horizon)));
        tableBeforeLoad.add(tables.size() - 1);
        recomputeAll();
    }

    public MergeReading load(MergeBatch batch) {
        MergeReading reading = MergeReading.of(batch, journal.statuses().size(), definition.calendar(), erased);
        journal.add(Load.ofMerges(reading.refusals().isEmpty() ? Fate.ACCEPTED : Fate.FAILED));
        merges.addAll(reading.merges());
        tableBeforeLoad.add(tables.size() - 1);
        recomputeAll();
        return reading;
    }

    /** The arrival of the active full load that the batch would repeat. */
    public Optional<Integer> sameSnapshot(Batch batch) {
        return journal.sameSnapshot(read(batch).load());
    }

    public Reading read(Batch batch) {
        return new Reader(batch, definition, erasedValues).read(erased, keys);
    }

    public void revert(int arrival) {
        // An import that a reload has set aside gives no keys, so it has none to take back.
        List<Load.ImportedKey> withdrawn =
                journal.isActive(arrival) ? journal.get(arrival).keys() : List.of();
        journal.revert(arrival);
        recompute(withdrawn, tables.get(tableBeforeLoad.get(arrival)));
        withFollowers().skip(1).forEach(Model::recompute);
    }

    /** Whether the change would remove a feed that has an active load. */
    public boolean needsAFeedRemovedBy(Definition changed) {
        return journal.active().stream()
                .anyMatch(load -> load.mode() != Batch.Mode.MERGE && !changed.hasFeed(load.feed()));
    }

    /** Takes the star with this dimension's new definition, and what that carries over to its followers. */
    public void redefine(Star changed) {
        withFollowers().forEach(model -> model.adopt(changed.get(model.place())));
        recomputeAll();
    }

    private void adopt(Definition changed) {
        definition = changed;
        erasedValues.removeIf(value -> !changed.has(value.field()));
        journal.rewrite(load -> load.changing(row -> row.under(changed)));
        rewriteTables(table -> table.under(changed));
    }

    /** Returns each fact's version; empty is the unknown member. */
    public List<Optional<Version>> infer(List<Step.Fact> facts) {
        for (Step.Fact fact : facts) {
            boolean hasRealVersion =
                    table().groups().groupOf(fact.member()).stream().anyMatch(table()::hasRealVersion);
            if (!hasRealVersion && !erased.contains(fact.member()) && find(fact).isEmpty()) {
                Instant from = definition.calendar().cut(definition.calendar().ofQuery(fact.at()));
                inferredFrom.merge(fact.member(), from, (one, other) -> one.isBefore(other) ? one : other);
            }
        }
        recomputeAll();
        return facts.stream().map(this::find).toList();
    }

    public Optional<Version> find(Step.Fact fact) {
        return table().groups().find(fact.member(), definition.calendar().ofQuery(fact.at()));
    }

    /** Empty is the unknown member. */
    public Optional<Version> latest(int key) {
        return table().groups().latestOf(keys.memberOf(key));
    }

    public void erase(List<Integer> members) {
        List<Field> all = Stream.concat(
                        Stream.of(Field.ID), definition.columns().stream().map(Column::field))
                .toList();
        Traces traces = new Traces(
                this,
                members.stream().filter(member -> !erased.contains(member)).toList(),
                all);
        members.forEach(this::remove);
        withFollowers().forEach(traces::recompute);
    }

    private void remove(int member) {
        erased.add(member);
        inferredFrom.remove(member);
        keys.erase(member);
        journal.rewrite(load -> load.without(member));
        merges.removeIf(merge -> merge.names(member));
        listedMerges.replaceAll(list -> list.stream()
                .filter(listed -> !listed.merge().names(member) && listed.survivor() != member)
                .toList());
        rewriteTables(table -> table.with(table.versions().stream()
                .filter(version -> version.member() != member)
                .toList()));
    }

    public void erase(List<Integer> members, List<Field> fields) {
        List<ErasedValue> values = members.stream()
                .filter(member -> !erased.contains(member))
                .filter(member ->
                        fields.stream().anyMatch(field -> !erasedValues.contains(new ErasedValue(member, field))))
                .flatMap(member -> fields.stream().map(field -> new ErasedValue(member, field)))
                .toList();
        Traces traces =
                new Traces(this, values.stream().map(ErasedValue::member).toList(), fields);
        erasedValues.addAll(values);
        for (ErasedValue value : values) {
            journal.rewrite(
                    load -> load.changing(row -> row.member() == value.member() ? row.emptying(value.field()) : row));
        }
        withFollowers().forEach(traces::recompute);
        for (ErasedValue value : values) {
            rewriteTables(table -> table.changing(version -> version.member() == value.member()
                    ? version.changing(shown -> shown.emptying(value.field()))
                    : version));
        }
    }

    public void readmit(int member) {
        erasedValues.removeIf(value -> value.member() == member);
        erased.remove(member);
    }

    void rewriteTables(UnaryOperator<Table> change) {
        tables.replaceAll(change);
    }

    private Stream<Model> withFollowers() {
        return models.stream().skip(place());
    }

    private void recomputeAll() {
        withFollowers().forEach(Model::recompute);
    }

    void recompute() {
        recompute(List.of(), Table.EMPTY);
    }

    /** Takes the keys of an import that is being reverted, and the table from before that import. */
    private void recompute(List<Load.ImportedKey> withdrawn, Table beforeImport) {
        List<Load> active = journal.active();
        List<Merge> standing = merges.stream()
                .filter(merge -> journal.isActive(merge.arrival()))
                .toList();
        List<Timeline> timelines = IntStream.range(0, Scenario.MEMBERS)
                .mapToObj(member -> Timeline.of(member, active, definition))
                .toList();
        // Within one dimension only columns that are not followed can be followed, so this table has all that its
        // parents show.
        Table unfollowed = new Table(
                IntStream.range(0, Scenario.MEMBERS)
                        .boxed()
                        .flatMap(member ->
                                versionsOf(member, timelines.get(member).entries()).stream())
                        .toList(),
                Map.of(),
                Set.of(),
                standing);
        Parents parents = new Parents(
                definition,
                star(),
                dimension -> dimension == place()
                        ? unfollowed
                        : models.get(dimension).table());
        List<Version> versions = new ArrayList<>();
        Map<Integer, Instant> firstEntries = new HashMap<>();
        Set<Integer> endingAlive = new HashSet<>();
        for (int member = 0; member < Scenario.MEMBERS; member++) {
            NavigableMap<Instant, Optional<Values>> timeline = timelines
                    .get(member)
                    .following(parents, unfollowed.of(member))
                    .entries();
            List<Version> recomputed = versionsOf(member, timeline);
            List<Load.ImportedKey> own = keysOf(member, withdrawn.stream());
            Keys.Imports imports = new Keys.Imports(
                    keysOf(member, active.stream().flatMap(load -> load.keys().stream())),
                    own.isEmpty() ? List.of() : beforeImport.of(member),
                    own);
            versions.addAll(keys.assign(recomputed, pastOf(member), imports, definition));
            if (!timeline.isEmpty()) {
                firstEntries.put(member, timeline.firstKey());
                if (timeline.lastEntry().getValue().isPresent()) {
                    endingAlive.add(member);
                }
            }
        }
        tables.add(new Table(versions, firstEntries, endingAlive, standing));
        listedMerges.add(table().groups().listed());
    }

    private List<Version> versionsOf(int member, NavigableMap<Instant, Optional<Values>> timeline) {
        return new Versions(member, definition, timeline, inferredFrom.get(member)).all();
    }

    private static List<Load.ImportedKey> keysOf(int member, Stream<Load.ImportedKey> keys) {
        return keys.filter(key -> key.member() == member).toList();
    }

    private List<List<Version>> pastOf(int member) {
        List<List<Version>> past = new ArrayList<>();
        tables.forEach(table -> past.add(0, table.of(member)));
        return past;
    }
}
