package dev.hindsight.load.stage;

import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.journal.Fingerprints;
import java.util.function.Consumer;

/**
 * The full load that a new one follows, if the new one may take that load's rows as read.
 *
 * @param neededMembers gives those whose rows must be parsed even if they are unchanged
 */
public record PreviousLoad(Fingerprints fingerprints, Consumer<Consumer<MemberKey>> neededMembers) {}
