package dev.hindsight.history.forget;

import dev.hindsight.history.evidence.ImportedKey;
import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.evidence.MemberEvidence;
import dev.hindsight.history.evidence.MemberJournal;
import dev.hindsight.history.evidence.Remainder;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.fold.History;
import dev.hindsight.history.fold.Timeline;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.StateChange;
import dev.hindsight.model.value.Values;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites members' journals for a horizon. From that time on, the new entries give the history that the old ones did, also with
 * later loads and reverts. Not for several threads at once.
 */
public final class Compaction {

    /**
     * A member's journal after the horizon has moved.
     *
     * @param entries none if the member is gone
     * @param fixedLoads the arrivals of loads that can no longer be reverted, although they may be dated from the horizon on
     * @param changesFullLoads whether a full load from the horizon on now says something else of the member
     */
    public record Compacted(List<JournalEntry> entries, Set<Long> fixedLoads, boolean changesFullLoads) {}

    private final Definition definition;
    private final TimeScale scale;
    private final Ledger ledger;

    private final Tick tick;
    private final Instant horizon;
    private final Instant justBefore;
    private final History history;
    private final Remainders remainders;
    private final boolean follows;
    private final int[] attributes;

    /** Moves from an earlier horizon, if there is one, to the ledger's. */
    public Compaction(Definition definition, @Nullable Tick earlierHorizon, Ledger ledger) {
        this.definition = definition;
        this.ledger = ledger;
        scale = definition.timeScale();

        tick = Objects.requireNonNull(ledger.horizon());
        horizon = scale.startOf(tick);
        justBefore = horizon.minus(1, ChronoUnit.MICROS);
        history = new History(definition);
        remainders = new Remainders(definition, earlierHorizon, tick, history);
        follows = !definition.followedReferences().isEmpty();
        attributes = definition.positionsOf(definition.attributes());
    }

    public Instant horizon() {
        return horizon;
    }

    public boolean expires(Version version) {
        return remainders.expires(version);
    }

    /**
     * Gives nothing if the journal can stay as it is.
     *
     * @param entries all of the member's, active or not
     * @param stored its versions
     */
    public Optional<Compacted> of(MemberKey member, List<JournalEntry> entries, List<Version> stored) {
        var journal = new MemberJournal(ledger, entries);
        MemberEvidence evidence = journal.evidence();
        Values blank = history.blank(member);
        Map<Integer, FeedCompaction> feeds = new TreeMap<>();
        entries.forEach(entry ->
                feeds.computeIfAbsent(entry.feedId(), feed -> new FeedCompaction(feed, horizon, scale, ledger)));
        evidence.feeds().stream()
                .filter(feed -> definition.feed(feed.feedId()).isPresent())
                .forEach(feed -> Objects.requireNonNull(feeds.get(feed.feedId()))
                        .replay(feed.observations(), history.timelines().start(feed.feedId(), blank)));
        if (hasNothingToForget(entries, feeds.values(), stored)) {
            return Optional.empty();
        }
        Remainder remainder = remainders.of(member, evidence, stored);
        List<JournalEntry> kept = new ArrayList<>();
        Set<Long> fixedLoads = new HashSet<>();
        entries.forEach(entry -> remainingOther(entry, journal, stored).ifPresent(kept::add));
        feeds.forEach((feedId, feed) -> {
            kept.addAll(feed.remainingRows(only(Statement.Timed.class, feedId, entries)));
            StateChange held =
                    feed.state() == null || hasEnded(definition.feed(feedId).orElseThrow())
                            ? StateChange.DELETE
                            : heldState(
                                    feed,
                                    evidence.ofFeed(feedId).orElseThrow(),
                                    blank,
                                    () -> fixedLoads.addAll(correctionsBegun(feedId, entries)));
            kept.addAll(feed.remainingListings(only(Statement.Listing.class, feedId, entries), held));
            fixedLoads.addAll(feed.changingLoads());
            if (feed.knewMember()) {
                // A state counts as part of its feed's last reload, so that only a later one sets it aside.
                var state = new Statement.AtHorizon(justBefore, feed.changedAtHorizon(), remainder, held);
                kept.add(new JournalEntry(feedId, ledger.lastReload(feedId), 0, state));
                fixedLoads.add(ledger.lastReload(feedId));
            }
        });
        if (stored.stream().allMatch(this::expires) && isGone(feeds, kept)) {
            kept.clear();
        }
        addReloadsThatLostTheirPast(entries, kept, fixedLoads);
        return Optional.of(
                new Compacted(kept, fixedLoads, feeds.values().stream().anyMatch(FeedCompaction::silencesLoads)));
    }

    /** Most members were loaded once, and still hold. A follower needs its state stored all the same, since its parents' past may change. */
    private boolean hasNothingToForget(
            List<JournalEntry> entries, Collection<FeedCompaction> feeds, List<Version> stored) {
        List<JournalEntry> early =
                entries.stream().filter(this::isBeforeHorizon).toList();
        if (early.isEmpty()) {
            return feeds.stream().noneMatch(FeedCompaction::changedBeforeHorizon)
                    && stored.stream().noneMatch(this::expires);
        }
        List<FeedCompaction> knowing =
                feeds.stream().filter(FeedCompaction::knewMember).toList();
        Values state = knowing.size() == 1 && knowing.get(0).changingLoads().isEmpty()
                ? knowing.get(0).state()
                : null;
        Statement only = early.get(0).statement();
        return !follows
                && early.size() == 1
                && state != null
                && !stored.isEmpty()
                && !expires(stored.get(0))
                && (only instanceof Statement.Row
                        || only instanceof Statement.Listed
                        || only instanceof Statement.CurrentRow)
                && only.patches().stream().allMatch(patch -> patch.changesNothingIn(state))
                && entries.stream().noneMatch(entry -> entry.statement() instanceof Statement.Correction)
                && definition.feeds().stream().noneMatch(this::hasEnded);
    }

    private boolean isBeforeHorizon(JournalEntry entry) {
        Statement statement = entry.statement();
        Instant time = statement instanceof Statement.Listing
                ? ledger.chainOf(entry.feedId()).positionOf(entry.arrival()).time()
                : statement instanceof Statement.Timed row
                        ? row.time()
                        : statement instanceof Statement.Correction correction ? correction.time() : horizon;
        return time.isBefore(horizon);
    }

    private Optional<JournalEntry> remainingOther(JournalEntry entry, MemberJournal journal, List<Version> stored) {
        Statement statement = entry.statement();
        if (statement instanceof Statement.Correction correction) {
            if (correction.time().isBefore(horizon)) {
                return Optional.of(entry).filter(any -> tick.isBefore(correction.until()) && journal.isActive(entry));
            }
            // The states at the horizon are placed just before it, and must be corrected there too.
            return Optional.of(
                    scale.cut(correction.time()).equals(tick) && journal.isActive(entry)
                            ? entry.saying(
                                    new Statement.Correction(justBefore, correction.until(), correction.change()))
                            : entry);
        }
        if (statement instanceof Statement.ImportedKeys imported) {
            Tick from = stored.stream()
                    .filter(version -> !expires(version))
                    .findFirst()
                    .map(version -> Tick.earlier(version.validFrom(), tick))
                    .orElse(tick);
            List<ImportedKey> keys = imported.keys().stream()
                    .filter(key -> !key.start().isBefore(from))
                    .toList();
            return keys.isEmpty() ? Optional.empty() : Optional.of(entry.saying(new Statement.ImportedKeys(keys)));
        }
        return Optional.of(entry)
                .filter(any -> statement instanceof Statement.Inferred fact
                        && !stored.isEmpty()
                        && mayStart(fact, stored.get(0)));
    }

    /** Whether a fact gives the member's first version its start, or could once a load is reverted. */
    private boolean mayStart(Statement.Inferred fact, Version first) {
        boolean hasLived = first.livingFrom() != null && first.livingFrom().isBefore(tick);
        return !expires(first)
                && !fact.time().isBefore(first.validFrom())
                && (!hasLived || fact.time().isBefore(tick));
    }

    /**
     * Whether a member with no version left loses its entries too. What a feed that only enriches, or a correction, holds at the
     * horizon stays for a member that is yet to come, and goes with one that has left.
     */
    private boolean isGone(Map<Integer, FeedCompaction> feeds, List<JournalEntry> kept) {
        boolean hasLeft = feeds.entrySet().stream()
                .anyMatch(feed -> feed.getValue().knewMember()
                        && !definition.feed(feed.getKey()).orElseThrow().enriches());
        return feeds.values().stream().noneMatch(FeedCompaction::listsMember)
                && kept.stream()
                        .map(JournalEntry::statement)
                        .noneMatch(
                                statement -> speaksAfterHorizon(statement) || (!hasLeft && holdsAtHorizon(statement)));
    }

    private boolean speaksAfterHorizon(Statement statement) {
        return (statement instanceof Statement.Timed row && tick.isBefore(scale.cut(row.time())))
                || (statement instanceof Statement.Correction correction
                        && !correction.time().isBefore(horizon));
    }

    private boolean holdsAtHorizon(Statement statement) {
        return statement instanceof Statement.Correction
                || (statement instanceof Statement.Timed row
                        && (row.change() instanceof Patch || !row.time().isBefore(horizon)));
    }

    /** A feed's state at the horizon, less the values that corrections hide from then on. Those held only before it. */
    private Patch heldState(FeedCompaction feed, MemberEvidence.OfFeed evidence, Values blank, Runnable whenHidden) {
        Values state = Objects.requireNonNull(feed.state());
        var held = new Patch(state.size());
        for (int position : attributes) {
            if (state.get(position) != null) {
                held.say(position, state.get(position));
            }
        }
        if (evidence.corrections().isEmpty()) {
            return held;
        }
        List<Timeline.Entry> shown = history.timelines().ofFeed(evidence, blank).from(tick);
        for (int position : attributes) {
            Object value = state.get(position);
            if (value == null || isSaidFromHorizonOn(evidence, position, value)) {
                continue;
            }
            held.say(position, null);
            if (history.timelines()
                    .ofFeed(feed.startingFrom(held, evidence), blank)
                    .from(tick)
                    .equals(shown)) {
                whenHidden.run();
            } else {
                held.say(position, value);
            }
        }
        return held;
    }

    private boolean isSaidFromHorizonOn(MemberEvidence.OfFeed evidence, int position, Object value) {
        return evidence.observations().stream()
                .anyMatch(later -> !later.date().isBefore(horizon)
                        && later.change() instanceof Patch said
                        && value.equals(said.get(position)));
    }

    private List<Long> correctionsBegun(int feedId, List<JournalEntry> entries) {
        return only(Statement.Correction.class, feedId, entries).stream()
                .filter(entry -> !tick.isBefore(scale.cut(((Statement.Correction) entry.statement()).time())))
                .map(JournalEntry::arrival)
                .toList();
    }

    private void addReloadsThatLostTheirPast(
            List<JournalEntry> entries, List<JournalEntry> kept, Set<Long> fixedLoads) {
        entries.stream()
                .filter(entry ->
                        entry.arrival() < ledger.lastReload(entry.feedId()) && !ledger.isReverted(entry.arrival()))
                .filter(entry -> kept.isEmpty() || isBeforeHorizon(entry))
                .forEach(entry -> fixedLoads.addAll(ledger.reloadsAfter(entry.feedId(), entry.arrival())));
    }

    private boolean hasEnded(Feed feed) {
        return feed.until() != null && !scale.startOf(feed.until()).isAfter(horizon);
    }

    private static List<JournalEntry> only(Class<? extends Statement> kind, int feedId, List<JournalEntry> entries) {
        return entries.stream()
                .filter(entry -> entry.feedId() == feedId && kind.isInstance(entry.statement()))
                .toList();
    }
}
