package dev.hindsight.history.origin;

import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.evidence.MemberEvidence;
import dev.hindsight.history.evidence.MemberJournal;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.fold.History;
import dev.hindsight.history.fold.Timeline;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the changes that one member's feeds and parents made, and tells which opened each version, and which deleted it. */
public final class VersionOrigins {

    /**
     * What one load changed at one time, and what that did to the member's versions.
     *
     * @param reference through which the change came, or null for one of the member's own
     * @param opens the number of the version that it opened
     * @param deletes the number of the version that it deleted
     */
    public record Origin(
            Tick at,
            @Nullable Reference reference,
            Author author,
            Map<Column, @Nullable Object> values,
            @Nullable Integer opens,
            @Nullable Integer deletes) {}

    private record ParentLoad(Tick at, Reference reference, Author author) {}

    private final String dimension;
    private final Definition definition;
    private final ParentAuthors parents;
    private final List<Version> versions;
    private final Map<Tick, List<FeedChange>> feedChanges;
    private final Map<Tick, List<ParentChange>> parentChanges;
    private final ValueFeeds values;

    public VersionOrigins(
            String dimension,
            Definition definition,
            MemberKey member,
            Ledger ledger,
            List<JournalEntry> journal,
            ParentAuthors parents) {
        this.dimension = dimension;
        this.definition = definition;
        this.parents = parents;
        var stored = new TrueStart.Dated(new MemberJournal(ledger, journal).evidence(), journal);
        var history = new History(definition);
        versions = history.versions(member, stored.evidence(), parents);
        TrueStart.Dated dated = TrueStart.of(stored, versions, ledger, definition.timeScale());
        MemberEvidence evidence = dated.evidence();
        Timeline own = history.timelines().merged(evidence.feeds(), history.blank(member));
        var followed = new ParentValues(definition, own, versions, parents, evidence.horizon());
        feedChanges = changes(definition, evidence, dated.journal());
        parentChanges = followed.changes().stream().collect(Collectors.groupingBy(ParentChange::at));
        values = new ValueFeeds(definition, evidence, own, followed);
    }

    /** The member's origins in time order. At one time, those of its feeds come first. */
    public List<Origin> list() {
        var opened = new IdentityHashMap<Change, Integer>();
        var deleted = new IdentityHashMap<Change, Integer>();
        for (Version version : versions) {
            opener(version, definition.attributesWhere(ScdType::opensVersions))
                    .ifPresent(change -> opened.put(change, version.number()));
            deleter(version).ifPresent(change -> deleted.put(change, version.number()));
        }
        List<Origin> origins = new ArrayList<>();
        feedChanges.values().stream()
                .flatMap(List::stream)
                .forEach(change -> origins.add(new Origin(
                        change.at(),
                        null,
                        authorOf(change),
                        change.values(),
                        opened.get(change),
                        deleted.get(change))));
        parentChanges.values().stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparing(ParentChange::at))
                .collect(Collectors.groupingBy(
                        change -> new ParentLoad(change.at(), change.reference(), authorOf(change)),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .forEach((load, changes) -> {
                    Map<Column, @Nullable Object> given = new LinkedHashMap<>();
                    changes.forEach(change -> given.put(change.column(), change.value()));
                    Integer opens = changes.stream()
                            .map(opened::get)
                            .filter(Objects::nonNull)
                            .findFirst()
                            .orElse(null);
                    origins.add(new Origin(load.at(), load.reference(), load.author(), given, opens, null));
                });
        origins.sort(Comparator.comparing(Origin::at));
        return origins;
    }

    /** The feed of each of a version's values. A null has none, nor has a value that a parent gave. */
    public Map<Column, Feed> feedsOf(Version version) {
        return values.of(version);
    }

    /** The load by which a column shows another value from this time on, at which a version starts or the last one so far ends. */
    public Author authorOfValue(int columnId, Tick at) {
        Column column = definition.column(columnId).orElseThrow();
        // A followed column also changes when the member moves to another parent.
        List<Column> deciding = Stream.concat(
                        Stream.of(column),
                        definition.references().stream()
                                .filter(column::follows)
                                .flatMap(reference -> definition.columnsOf(reference).stream()))
                .toList();
        return versions.stream()
                .filter(version -> version.validFrom().equals(at))
                .findFirst()
                .flatMap(version -> opener(version, deciding))
                .or(() -> versions.stream()
                        .filter(version -> version.validTo().equals(at))
                        .findFirst()
                        .flatMap(this::deleter))
                .map(this::authorOf)
                .orElseGet(() -> new Author(dimension, null, FeedChange.Kind.NEW, null));
    }

    private Author authorOf(Change change) {
        return change instanceof FeedChange own
                ? new Author(dimension, own.feed().name(), own.kind(), own.arrival())
                : parents.authorOf((ParentChange) change);
    }

    private static Map<Tick, List<FeedChange>> changes(
            Definition definition, MemberEvidence evidence, List<JournalEntry> journal) {
        // Two corrections can say the same, so each is known by its identity.
        var arrivals = new IdentityHashMap<Statement, Long>();
        journal.forEach(entry -> arrivals.put(entry.statement(), entry.arrival()));
        Map<Tick, List<FeedChange>> byTime = new TreeMap<>();
        for (MemberEvidence.OfFeed own : evidence.feeds()) {
            definition.feed(own.feedId()).stream()
                    .map(feed -> new FeedChangeAuthors(
                            definition,
                            feed,
                            own,
                            evidence.horizon(),
                            fix -> Objects.requireNonNull(arrivals.get(fix))))
                    .flatMap(changes -> changes.list().stream())
                    .forEach(change -> byTime.computeIfAbsent(change.at(), at -> new ArrayList<>())
                            .add(change));
        }
        return byTime;
    }

    /**
     * The change that opened a version is the one whose value it shows in one of these columns, or else one that let another
     * feed's value show.
     */
    private Optional<Change> opener(Version version, List<Column> columns) {
        Tick at = version.livingFrom();
        if (at == null) {
            return Optional.empty();
        }
        int index = version.number() - versions.get(0).number();
        Version previous = index == 0 ? null : versions.get(index - 1);
        if (previous == null || previous.isDeleted()) {
            Predicate<FeedChange> brings = change ->
                    change.kind() == FeedChange.Kind.NEW && !change.feed().enriches();
            return earliest(at, brings.and(change -> gives(change, columns)))
                    .or(() -> earliest(at, brings.and(change -> gives(change, definition.attributes()))))
                    .or(() -> earliest(at, brings));
        }
        List<Column> differing = columns.stream()
                .filter(column -> !Objects.equals(valueOf(column, previous), valueOf(column, version)))
                .toList();
        return earliest(at, change -> gives(change, differing))
                .or(() -> parentChanges.getOrDefault(at, List.of()).stream()
                        .filter(change -> differing.contains(change.column()))
                        .findFirst())
                .or(() -> earliest(at, change -> withdraws(change, differing)));
    }

    private Optional<Change> deleter(Version version) {
        return Optional.ofNullable(version.deletedAt())
                .flatMap(at -> earliest(
                        at, change -> change.leavesFeed() && !change.feed().enriches()));
    }

    private boolean gives(FeedChange change, List<Column> columns) {
        return columns.stream()
                .filter(change.values()::containsKey)
                .anyMatch(column -> values.giverOf(column, change.at()).equals(Optional.of(change.feed())));
    }

    private boolean withdraws(FeedChange change, List<Column> columns) {
        return columns.stream()
                .filter(column -> change.leavesFeed() || change.values().containsKey(column))
                .anyMatch(column ->
                        values.giverOf(column, change.at().justBefore()).equals(Optional.of(change.feed())));
    }

    private @Nullable Object valueOf(Column column, Version version) {
        return version.cells().get(definition.columns().indexOf(column));
    }

    private Optional<Change> earliest(Tick at, Predicate<FeedChange> test) {
        return feedChanges.getOrDefault(at, List.of()).stream()
                .filter(test)
                .min(Comparator.comparing(change -> Objects.requireNonNullElse(change.arrival(), Long.MAX_VALUE)))
                .map(Change.class::cast);
    }
}
