package dev.hindsight.recompute.work;

import dev.hindsight.catalog.Turn;
import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Limits;
import dev.hindsight.store.journal.HistoryWeight;
import dev.hindsight.store.journal.JournalWeights;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;

/**
 * Refuses a change after which some member's history could not be computed in memory. A load that merely appends never
 * reads that history, but its revert would.
 *
 * <p>The dimension keeps an upper bound on its heaviest member, to which each load adds the most that it adds to anyone.
 * Members are measured only once that bound passes the limit.
 */
@Component
public class MemberSizeLimit {

    private final long limit;
    private final TaskChunks chunks;

    MemberSizeLimit(Limits limits, TaskChunks chunks) {
        this.limit = limits.memberSize().toBytes();
        this.chunks = chunks;
    }

    /** Refuses a job that would make a member too heavy. Returns the bound on the heaviest member once the job is done. */
    public long check(Turn turn, RecomputeJob job) {
        long bound = turn.dimension().heaviestMember();
        long addition = job.work().heaviestAddition();
        if (addition == 0 || bound + addition <= limit) {
            return bound + addition;
        }
        var weights = new JournalWeights(turn.tables(), job.definition(), job.ledger());
        // Small loads raise the bound far above the truth. Each time it grows by the limit, one scan brings it back.
        if ((bound + addition) / limit > bound / limit) {
            bound = weights.heaviest().map(JournalWeights.Weighed::weight).orElse(0L);
        }
        if (bound + addition > limit) {
            var weight = new HistoryWeight(job.definition());
            chunks.forEach(job.work().cursor(), job.definition(), chunk -> {
                Map<MemberKey, Long> stored = weights.of(MemberTask.members(chunk));
                for (MemberTask task : chunk) {
                    long added = task.addedWeight(weight);
                    if (added > 0) {
                        require(task.member(), stored.getOrDefault(task.member(), 0L) + added, job.definition());
                    }
                }
            });
        }
        return bound + addition;
    }

    /**
     * Refuses a definition under which a member would be too heavy, since more cells make every entry heavier.
     *
     * @return the bound under the new definition
     */
    public long checkRedefinition(Turn turn, Definition after, Ledger ledger) {
        double growth = new HistoryWeight(after).growthFrom(new HistoryWeight(turn.definition()));
        long bound = (long) Math.ceil(turn.dimension().heaviestMember() * growth);
        if (growth > 1 && bound > limit) {
            Optional<JournalWeights.Weighed> heaviest = new JournalWeights(turn.tables(), after, ledger).heaviest();
            heaviest.ifPresent(found -> require(found.member(), found.weight(), after));
            return heaviest.map(JournalWeights.Weighed::weight).orElse(0L);
        }
        return bound;
    }

    /** Refuses each change that gives a member more versions than fit. Those that its parents open are in no journal. */
    public Consumer<MemberChange> onVersions(Definition definition) {
        var weight = new HistoryWeight(definition);
        return definition.followedReferences().isEmpty()
                ? change -> {}
                : change -> {
                    if (change.after().size() > change.before().size()) {
                        require(
                                change.member(),
                                weight.ofVersions(change.after().size()),
                                definition);
                    }
                };
    }

    public void require(MemberKey member, long weight, Definition definition) {
        if (weight > limit) {
            throw ErrorCode.LIMIT_EXCEEDED.problem(
                    ("The history of member %s would take more than %d MB of memory to compute. Check the dimension's key,"
                                    + " revert loads that are not needed, or raise hindsight.limits.member-size and the heap.")
                            .formatted(Excerpt.quoted(new KeyCodec(definition).describe(member)), limit >> 20));
        }
    }
}
