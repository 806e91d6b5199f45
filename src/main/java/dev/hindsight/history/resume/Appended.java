package dev.hindsight.history.resume;

import dev.hindsight.history.evidence.Observation;
import dev.hindsight.model.time.Tick;
import java.util.List;

/**
 * What a load says of a member, after everything that the member's only feed has said before.
 *
 * @param observations at least one, in order
 * @param lastEarlierTick no earlier observation of the member is after this
 */
public record Appended(int feedId, List<Observation> observations, Tick lastEarlierTick) {

    boolean isAfterAllEntries(Tick time) {
        return lastEarlierTick.isBefore(time);
    }
}
