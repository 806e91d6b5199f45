package dev.hindsight.model.problem;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Collects a batch's bad rows, so that one refusal can list many. */
public final class RowFaults {

    private final UnaryOperator<String> wording;

    /** The faults by their code. The first code that has any, in the enum's order, is that of the refusal. */
    private final Map<ErrorCode, List<RowError>> errors = new EnumMap<>(ErrorCode.class);

    public RowFaults() {
        this(UnaryOperator.identity());
    }

    /** @param wording adds to the refusal's detail */
    public RowFaults(UnaryOperator<String> wording) {
        this.wording = wording;
    }

    /** Refuses at once when the list is full, since more rows would add nothing. */
    public void add(ErrorCode code, RowError error) {
        List<RowError> ofKind = errors.computeIfAbsent(code, kind -> new ArrayList<>());
        ofKind.add(error);
        if (ofKind.size() >= Problem.MAX_ERRORS) {
            refuseIfAny();
        }
    }

    public void refuseIfAny() {
        for (Map.Entry<ErrorCode, List<RowError>> kind : errors.entrySet()) {
            List<RowError> found = kind.getValue().stream()
                    .sorted(Comparator.comparingLong(RowError::row))
                    .toList();
            RowError first = found.get(0);
            String more = found.size() == 1
                    ? ""
                    : " The errors list " + (found.size() >= Problem.MAX_ERRORS ? "the first " : "all ") + found.size()
                            + " faults.";

            throw new Problem(kind.getKey(), wording.apply(first.describe() + more), found);
        }
    }
}
