package dev.hindsight.load.full;

import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import java.util.function.Consumer;

/**
 * The two sides of a full load's comparison. Both lack the members that the batch calls unchanged.
 *
 * @param stored the fingerprints of the load that is stored before this one
 * @param whenWritten is told the new fingerprint of each member that differs, if the load is stored
 */
public record Extract(StagedBatch batch, MemberCursor stored, Consumer<ExternalSorter> whenWritten) {

    public static Extract whole(StagedBatch batch, Baseline baseline) {
        return new Extract(batch, baseline.fingerprints().of(baseline.storedBefore()), differences -> {});
    }
}
