package dev.hindsight.maintenance.forget;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Revisions;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.history.evidence.ExtractOrder;
import dev.hindsight.history.evidence.RowOrder;
import dev.hindsight.history.ledger.FullLoadChain;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.recompute.work.StatementReach;
import dev.hindsight.store.StoredMembers;
import dev.hindsight.store.forget.ExpiringMembers;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Lists the members for which a step of the horizon may change anything. */
@Component
record Expiry(Loads loads, Revisions revisions) {

    /** Whether the step cannot tell, and must look at all. The dimension still has its earlier horizon. */
    boolean reachesEveryone(Turn turn, Instant horizon) {
        Dimension dimension = turn.dimension();
        Definition definition = turn.definition();
        Optional<Instant> earlier = dimension.horizon();
        return earlier.isEmpty()
                || revisions
                                .findDefining(dimension.id(), dimension.revision())
                                .orElseThrow()
                                .number()
                        > dimension.horizonRevision()
                || loads.hasReloadAfter(dimension.id(), dimension.horizonRevision())
                || definition.feeds().stream()
                        .flatMap(feed -> Stream.ofNullable(feed.until()))
                        .map(definition.timeScale()::startOf)
                        .anyMatch(until -> until.isAfter(earlier.get()) && !until.isAfter(horizon))
                // A parent's change of such a column leaves neither an entry nor a version.
                || definition.attributesWhere(type -> type == ScdType.TYPE_0 || type == ScdType.TYPE_3).stream()
                        .anyMatch(column -> column.from() != null);
    }

    /** Hands over those with anything between the dimension's horizon and a later one, any number of times. */
    void forMembers(Turn turn, Ledger ledger, Instant horizon, long revisionThen, Consumer<MemberKey> members) {
        TimeScale scale = turn.definition().timeScale();
        Instant earlier = turn.dimension().horizon().orElseThrow();
        var expiring = new ExpiringMembers(turn.tables());
        var start = new Position(earlier, Long.MIN_VALUE);
        var end = new Position(scale.closeOfTick(horizon), Long.MAX_VALUE);
        Instant rowsFrom = earlier;
        // A feed that was removed still has its reverted loads in the journal.
        for (int feedId = 1; feedId <= turn.dimension().lastFeedId(); feedId++) {
            FullLoadChain chain = ledger.chainOf(feedId);
            // The next extract may date its changes before the horizon. Active or not, it also ends the listings that
            // it does not repeat.
            Position last = Optional.ofNullable(chain.active().higher(end))
                    .or(() -> Optional.ofNullable(chain.stored().higher(end)))
                    .orElse(end);
            new StoredMembers(turn.tables()).forThoseOfLoads(chain.arrivalsBetween(Optional.of(start), last), members);
            if (!chain.stored().subSet(start, end).isEmpty()) {
                // An extract changes a member with an unchanged row too, if another load spoke since the extract
                // before.
                // One that does not count may be the last to repeat a row that no longer holds.
                Instant since = chain.repeatedBy(chain.recordOf(chain.stored().ceiling(start)))
                        .map(before -> before.time().minus(ExtractOrder.MAX_AGE))
                        .orElse(StatementReach.BEFORE_ALL_ROWS);
                rowsFrom = since.isBefore(rowsFrom) ? since : rowsFrom;
                if (chain.stored().last().time().isBefore(horizon)) {
                    // Older listings have stayed because a later extract repeated them, and now none does.
                    boolean valuesHold = lastExtractHolds(turn.definition(), ledger, feedId);
                    expiring.forThoseStating(
                            chain.arrivalsBetween(Optional.empty(), start),
                            listing -> !valuesHold || listing.patches().isEmpty(),
                            members);
                }
            }
        }
        // A sequence or an own time may date a row of the next day before the horizon.
        expiring.forThoseWithRows(rowsFrom, end.time().plus(RowOrder.MAX_MOVE), members);
        expiring.forThoseWithVersions(scale.cut(earlier), scale.cut(horizon), members);
        // A correction that began in the earlier horizon's tick was moved just before it, and may have been reverted
        // since.
        expiring.forThoseCorrected(
                loads.findCorrectionsFrom(turn.dimension().id(), end.time()),
                scale.cut(earlier.minus(1, ChronoUnit.MICROS)),
                scale.cut(horizon),
                members);
        expiring.forThoseReplaced(turn.dimension().oldestRevision(), revisionThen, members);
        if (!turn.definition().attributesWhere(type -> !type.opensVersions()).isEmpty()) {
            forThoseHinted(turn, end.time(), members);
        }
    }

    /** However late a load is, a row's own time may date its change before the horizon. No version shows that, if the change opens none. */
    private void forThoseHinted(Turn turn, Instant by, Consumer<MemberKey> members) {
        long dimension = turn.dimension().id();
        for (Loads.Hinting load : loads.findHintingBy(dimension, by)) {
            Optional<Instant> next =
                    new ExpiringMembers(turn.tables()).forThoseHinted(load.arrival(), load.nextHint(), by, members);
            loads.noteNextHint(dimension, load.arrival(), next.orElse(null));
        }
    }

    /** Whether the values that a feed's last extract lists are its members' states, unless they have other rows near it. */
    private static boolean lastExtractHolds(Definition definition, Ledger ledger, int feedId) {
        FullLoadChain chain = ledger.chainOf(feedId);
        return chain.isActive(chain.stored().last())
                && definition.feed(feedId).filter(feed -> feed.until() == null).isPresent()
                && !ledger.mayHaveActive(LoadMode.CORRECTION);
    }
}
