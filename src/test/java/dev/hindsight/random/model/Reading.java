package dev.hindsight.random.model;

import dev.hindsight.random.model.Load.Fate;
import dev.hindsight.random.scenario.Field;
import java.util.List;
import java.util.Set;

/**
 * What a batch says under a definition, and the codes with which it may be refused for its own content.
 *
 * @param unknownKeys the surrogate keys of an import's unknown members
 * @param leftDeleted the members whose last good row is a delete that a rejected row may follow
 * @param rejected the numbers of the rows that are set aside
 * @param blank the columns that rows have, but only with nulls
 */
public record Reading(
        Load load,
        List<Long> unknownKeys,
        Set<Integer> leftDeleted,
        int suppressed,
        Set<Integer> rejected,
        List<Field> blank,
        Set<String> refusals) {

    Reading with(Fate fate, Set<String> allRefusals) {
        return new Reading(load.with(fate), unknownKeys, leftDeleted, suppressed, rejected, blank, allRefusals);
    }
}
