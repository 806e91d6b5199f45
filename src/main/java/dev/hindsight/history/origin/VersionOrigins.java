package dev.hindsight.history.origin;

import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.evidence.MemberEvidence;
import dev.hindsight.history.evidence.MemberJournal;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.fold.History;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.follow.Parents;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lists the changes in a member's feeds, and tells which of them opened each version, and which deleted it. */
public final class VersionOrigins {

    /**
     * A change, and what it did to the member's versions.
     *
     * @param opens the number of the version that it opened
     * @param deletes the number of the version that it deleted
     */
    public record Origin(
            FeedChange change,
            @Nullable Integer opens,
            @Nullable Integer deletes) {}

    private final Definition definition;

    public VersionOrigins(Definition definition) {
        this.definition = definition;
    }

    /** The member's origins, in time order. */
    public List<Origin> of(MemberKey member, Ledger ledger, List<JournalEntry> journal) {
        MemberEvidence evidence = new MemberJournal(ledger, journal).evidence();
        Map<Tick, List<FeedChange>> byTime = changes(evidence, journal);
        var opened = new IdentityHashMap<FeedChange, Integer>();
        var deleted = new IdentityHashMap<FeedChange, Integer>();
        var values = new ValueFeeds(definition, evidence);
        Version previous = null;
        for (Version version : new History(definition).versions(member, evidence, Parents.NONE)) {
            if (version.livingFrom() != null) {
                opener(previous, version, values, byTime.getOrDefault(version.livingFrom(), List.of()))
                        .ifPresent(change -> opened.put(change, version.number()));
            }
            if (version.deletedAt() != null) {
                earliest(
                                byTime.getOrDefault(version.deletedAt(), List.of()),
                                change -> change.leavesFeed() && !change.feed().enriches())
                        .ifPresent(change -> deleted.put(change, version.number()));
            }
            previous = version;
        }
        return byTime.values().stream()
                .flatMap(List::stream)
                .map(change -> new Origin(change, opened.get(change), deleted.get(change)))
                .toList();
    }

    private Map<Tick, List<FeedChange>> changes(MemberEvidence evidence, List<JournalEntry> journal) {
        // Two corrections can say the same, so each is known by its identity.
        var arrivals = new IdentityHashMap<Statement, Long>();
        journal.forEach(entry -> arrivals.put(entry.statement(), entry.arrival()));
        Map<Tick, List<FeedChange>> byTime = new TreeMap<>();
        for (MemberEvidence.OfFeed own : evidence.feeds()) {
            definition.feed(own.feedId()).stream()
                    .map(feed -> new FeedChangeAuthors(
                            definition, feed, own, fix -> Objects.requireNonNull(arrivals.get(fix))))
                    .flatMap(changes -> changes.list().stream())
                    .forEach(change -> byTime.computeIfAbsent(change.at(), at -> new ArrayList<>())
                            .add(change));
        }
        return byTime;
    }

    /** The change that opened a version is the one whose value it shows, or else one that let another feed's value show. */
    private Optional<FeedChange> opener(
            @Nullable Version previous, Version version, ValueFeeds values, List<FeedChange> changes) {
        List<Column> versioned = definition.attributesWhere(ScdType::opensVersions);
        if (previous == null || previous.isDeleted()) {
            Predicate<FeedChange> brings = change ->
                    change.kind() == FeedChange.Kind.NEW && !change.feed().enriches();
            return earliest(changes, brings.and(change -> gives(change, versioned, values)))
                    .or(() -> earliest(changes, brings.and(change -> gives(change, definition.attributes(), values))))
                    .or(() -> earliest(changes, brings));
        }
        List<Column> differing = versioned.stream()
                .filter(column -> !Objects.equals(valueOf(column, previous), valueOf(column, version)))
                .toList();
        return earliest(changes, change -> gives(change, differing, values))
                .or(() -> earliest(changes, change -> withdraws(change, differing, values)));
    }

    private static boolean gives(FeedChange change, List<Column> columns, ValueFeeds values) {
        return columns.stream()
                .filter(change.values()::containsKey)
                .anyMatch(column -> values.giverOf(column, change.at()).equals(Optional.of(change.feed())));
    }

    private static boolean withdraws(FeedChange change, List<Column> columns, ValueFeeds values) {
        var justBefore = new Tick(change.at().micros() - 1);
        return columns.stream()
                .filter(column -> change.leavesFeed() || change.values().containsKey(column))
                .anyMatch(column -> values.giverOf(column, justBefore).equals(Optional.of(change.feed())));
    }

    private @Nullable Object valueOf(Column column, Version version) {
        return version.cells().get(definition.columns().indexOf(column));
    }

    private static Optional<FeedChange> earliest(List<FeedChange> changes, Predicate<FeedChange> test) {
        return changes.stream()
                .filter(test)
                .min(Comparator.comparing(change -> Objects.requireNonNullElse(change.arrival(), Long.MAX_VALUE)));
    }
}
