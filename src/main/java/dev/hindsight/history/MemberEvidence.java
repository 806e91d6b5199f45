package dev.hindsight.history;

import dev.hindsight.model.Tick;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that counts towards one member's history.
 *
 * @param observations in order
 * @param corrections by arrival and then by row
 * @param inferredFrom the time of the earliest fact that came before the member
 */
public record MemberEvidence(
        List<Observation> observations,
        List<Statement.Correction> corrections,
        @Nullable Tick inferredFrom) {}
