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
import java.util.stream.Stream;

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
    private final Set<Long> reverted;
    private final Tick tick;
    private final Instant horizon;
    private final Instant justBefore;
    private final History history;
    private final Remainders remainders;
    private final boolean follows;

    /** @param ledger has the new horizon */
    public Compaction(Definition definition, Ledger ledger) {
        this.definition = definition;
        this.ledger = ledger;
        scale = definition.timeScale();
        reverted = Set.copyOf(ledger.revertedLoads());
        tick = Objects.requireNonNull(ledger.horizon());
        horizon = scale.startOf(tick);
        justBefore = horizon.minus(1, ChronoUnit.MICROS);
        history = new History(definition);
        remainders = new Remainders(definition, tick, history);
        follows = !definition.followedReferences().isEmpty();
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
        Optional<Version> first =
                stored.stream().filter(version -> !expires(version)).findFirst();
        List<JournalEntry> kept = new ArrayList<>();
        Set<Long> fixedLoads = new HashSet<>();
        feeds.forEach((feedId, feed) -> {
            kept.addAll(feed.remainingRows(only(Statement.Timed.class, feedId, entries)));
            kept.addAll(feed.remainingListings(only(Statement.Listing.class, feedId, entries)));
            fixedLoads.addAll(feed.changingLoads());
        });
        entries.forEach(
                entry -> remainingOther(entry, journal, first, remainder).ifPresent(kept::add));
        if (first.isEmpty() && kept.stream().noneMatch(this::speaksAfterHorizon)) {
            kept.clear();
        } else {
            kept.addAll(states(feeds, evidence, blank, remainder, kept, fixedLoads));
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

    private Optional<JournalEntry> remainingOther(
            JournalEntry entry, MemberJournal journal, Optional<Version> first, Remainder remainder) {
        Statement statement = entry.statement();
        if (statement instanceof Statement.Correction correction) {
            if (correction.time().isBefore(horizon)) {
                return Optional.of(entry).filter(any -> tick.isBefore(correction.until()) && journal.isActive(entry));
            }
            // The states at the horizon are placed just before it, and must be corrected there too.
            return Optional.of(
                    scale.cut(correction.time()).equals(tick)
                            ? restated(
                                    entry,
                                    new Statement.Correction(justBefore, correction.until(), correction.change()))
                            : entry);
        }
        if (statement instanceof Statement.ImportedKeys imported) {
            Tick from = first.map(version -> Tick.earlier(version.validFrom(), tick))
                    .orElse(tick);
            List<ImportedKey> keys = imported.keys().stream()
                    .filter(key -> !key.start().isBefore(from))
                    .toList();
            return keys.isEmpty() ? Optional.empty() : Optional.of(restated(entry, new Statement.ImportedKeys(keys)));
        }
        return Optional.of(entry)
                .filter(any ->
                        statement instanceof Statement.Inferred && first.isPresent() && !remainder.lostVersions());
    }

    private boolean speaksAfterHorizon(JournalEntry entry) {
        Statement statement = entry.statement();
        return statement instanceof Statement.Listed
                || (statement instanceof Statement.Timed row && tick.isBefore(scale.cut(row.time())))
                || (statement instanceof Statement.Correction correction
                        && !correction.time().isBefore(horizon));
    }

    /** A state counts as part of its feed's last reload, so that only a later one sets it aside. */
    private List<JournalEntry> states(
            Map<Integer, FeedCompaction> feeds,
            MemberEvidence evidence,
            Values blank,
            Remainder remainder,
            List<JournalEntry> kept,
            Set<Long> fixedLoads) {
        List<JournalEntry> states = new ArrayList<>();
        feeds.forEach((feedId, compaction) -> {
            if (compaction.knewMember()) {
                Feed feed = definition.feed(feedId).orElseThrow();
                Values state = hasEnded(feed) ? null : compaction.state();
                StateChange change = state == null
                        ? StateChange.DELETE
                        : withoutHiddenValues(state, evidence.ofFeed(feedId).orElseThrow(), blank, kept, fixedLoads);
                states.add(new JournalEntry(
                        feedId,
                        ledger.lastReload(feedId),
                        0,
                        new Statement.AtHorizon(justBefore, compaction.changedAtHorizon(), remainder, change)));
                fixedLoads.add(ledger.lastReload(feedId));
            }
        });
        return states;
    }

    /** A value that a correction hides for good held only before it. That correction can then no longer be reverted. */
    private Patch withoutHiddenValues(
            Values state, MemberEvidence.OfFeed feed, Values blank, List<JournalEntry> kept, Set<Long> fixedLoads) {
        var values = new Patch(state.size());
        List<Values> shown = feed.corrections().isEmpty()
                ? List.of(state)
                : statesFromHorizonOn(history.timelines().ofFeed(feed, blank));
        for (int position : definition.positionsOf(definition.attributes())) {
            Object value = state.get(position);
            if (value == null) {
                continue;
            }
            if (shown.stream().anyMatch(later -> value.equals(later.get(position)))
                    || kept.stream()
                            .flatMap(entry -> entry.statement().patches().stream())
                            .anyMatch(said -> value.equals(said.get(position)))) {
                values.say(position, value);
            } else {
                kept.stream()
                        .filter(entry -> entry.statement() instanceof Statement.Correction && isBeforeHorizon(entry))
                        .forEach(entry -> fixedLoads.add(entry.arrival()));
            }
        }
        return values;
    }

    private List<Values> statesFromHorizonOn(Timeline timeline) {
        return Stream.concat(
                        Stream.ofNullable(timeline.stateAt(tick)),
                        timeline.entries().stream()
                                .filter(entry -> tick.isBefore(entry.at()))
                                .flatMap(entry -> Stream.ofNullable(entry.state())))
                .toList();
    }

    private void addReloadsThatLostTheirPast(
            List<JournalEntry> entries, List<JournalEntry> kept, Set<Long> fixedLoads) {
        entries.stream()
                .filter(entry ->
                        entry.arrival() < ledger.lastReload(entry.feedId()) && !reverted.contains(entry.arrival()))
                .filter(entry -> kept.isEmpty() || isBeforeHorizon(entry))
                .forEach(entry -> fixedLoads.addAll(ledger.reloadsAfter(entry.feedId(), entry.arrival())));
    }

    private boolean hasEnded(Feed feed) {
        return feed.until() != null && !scale.startOf(feed.until()).isAfter(horizon);
    }

    private static JournalEntry restated(JournalEntry entry, Statement statement) {
        return new JournalEntry(entry.feedId(), entry.arrival(), entry.row(), statement);
    }

    private static List<JournalEntry> only(Class<? extends Statement> kind, int feedId, List<JournalEntry> entries) {
        return entries.stream()
                .filter(entry -> entry.feedId() == feedId && kind.isInstance(entry.statement()))
                .toList();
    }
}
