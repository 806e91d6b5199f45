package dev.hindsight.random.model;

import dev.hindsight.random.model.Load.Fate;
import dev.hindsight.random.scenario.Batch;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.MergeBatch;
import dev.hindsight.random.scenario.Scenario;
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
import java.util.stream.Stream;

/** One dimension by the rules alone. After each step it recomputes every member from every active load. */
public final class Model {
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

    public Model(Definition definition) {
        this.definition = definition;
        this.journal = new Journal(definition.calendar());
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
        recompute();
        return reading;
    }

    public MergeReading load(MergeBatch batch) {
        MergeReading reading = MergeReading.of(batch, journal.statuses().size(), definition.calendar(), erased);
        journal.add(Load.ofMerges(reading.refusals().isEmpty() ? Fate.ACCEPTED : Fate.FAILED));
        merges.addAll(reading.merges());
        tableBeforeLoad.add(tables.size() - 1);
        recompute();
        return reading;
    }

    /** The arrival of the active full load that the batch would repeat. */
    public Optional<Integer> sameSnapshot(Batch batch) {
        return journal.sameSnapshot(read(batch).load());
    }

    private Reading read(Batch batch) {
        return new Reader(batch, definition, erasedValues).read(erased, keys);
    }

    public void revert(int arrival) {
        // An import that a reload has set aside gives no keys, so it has none to take back.
        List<Load.ImportedKey> withdrawn =
                journal.isActive(arrival) ? journal.get(arrival).keys() : List.of();
        journal.revert(arrival);
        recompute(withdrawn, tables.get(tableBeforeLoad.get(arrival)));
    }

    /** Whether the change would remove a feed that has an active load. */
    public boolean needsAFeedRemovedBy(Definition changed) {
        return journal.active().stream()
                .anyMatch(load -> load.mode() != Batch.Mode.MERGE && !changed.hasFeed(load.feed()));
    }

    public void redefine(Definition changed) {
        definition = changed;
        erasedValues.removeIf(value -> !changed.has(value.field()));
        journal.rewrite(load -> load.changing(row -> row.under(changed)));
        rewriteTables(versions -> versions.stream()
                .map(version -> version.changing(values -> values.under(changed)))
                .toList());
        recompute();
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
        recompute();
        return facts.stream().map(this::find).toList();
    }

    public Optional<Version> find(Step.Fact fact) {
        return table().groups().find(fact.member(), definition.calendar().ofQuery(fact.at()));
    }

    /** Empty is the unknown member. */
    public Optional<Version> latest(int key) {
        return table().groups().latestOf(keys.memberOf(key));
    }

    public void erase(int member) {
        erased.add(member);
        inferredFrom.remove(member);
        keys.erase(member);
        journal.rewrite(load -> load.without(member));
        merges.removeIf(merge -> merge.names(member));
        listedMerges.replaceAll(list -> list.stream()
                .filter(listed -> !listed.merge().names(member) && listed.survivor() != member)
                .toList());
        rewriteTables(versions ->
                versions.stream().filter(version -> version.member() != member).toList());
        recompute();
    }

    public void erase(int member, Field field) {
        erasedValues.add(new ErasedValue(member, field));
        journal.rewrite(load -> load.changing(row -> row.member() == member ? row.emptying(field) : row));
        recompute();
        rewriteTables(versions -> versions.stream()
                .map(version ->
                        version.member() == member ? version.changing(values -> values.emptying(field)) : version)
                .toList());
    }

    public void readmit(int member) {
        erasedValues.removeIf(value -> value.member() == member);
        erased.remove(member);
    }

    private void rewriteTables(UnaryOperator<List<Version>> change) {
        tables.replaceAll(table -> table.with(change.apply(table.versions())));
    }

    private void recompute() {
        recompute(List.of(), Table.EMPTY);
    }

    /** Takes the keys of an import that is being reverted, and the table from before that import. */
    private void recompute(List<Load.ImportedKey> withdrawn, Table beforeImport) {
        List<Load> active = journal.active();
        List<Version> versions = new ArrayList<>();
        Map<Integer, Instant> firstEntries = new HashMap<>();
        Set<Integer> endingAlive = new HashSet<>();
        for (int member = 0; member < Scenario.MEMBERS; member++) {
            NavigableMap<Instant, Optional<Values>> timeline =
                    Timeline.of(member, active, definition).entries();
            List<Version> recomputed = new Versions(member, definition, timeline, inferredFrom.get(member)).all();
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
        List<Merge> standing = merges.stream()
                .filter(merge -> journal.isActive(merge.arrival()))
                .toList();
        tables.add(new Table(versions, firstEntries, endingAlive, standing));
        listedMerges.add(table().groups().listed());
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
