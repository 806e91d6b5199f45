package dev.hindsight.catalog.loads;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.problem.QuotedValues;
import dev.hindsight.model.problem.RowError;
import java.util.List;
import java.util.Set;

/** Why a load failed, as it is stored. */
public record LoadFailure(ErrorCode code, String detail, List<RowError> errors) {

    /** Failures with these codes quote only rows whose members are known, and so are known not to be erased. */
    private static final Set<ErrorCode> OF_KNOWN_MEMBERS = Set.of(
            ErrorCode.INVALID_VALUE,
            ErrorCode.DUPLICATE_KEY,
            ErrorCode.MISSING_TIME,
            ErrorCode.FUTURE_TIME,
            ErrorCode.OVERLAP,
            ErrorCode.AMBIGUOUS_END,
            ErrorCode.KEY_CONFLICT,
            ErrorCode.MASS_DELETE,
            ErrorCode.MASS_UPDATE,
            ErrorCode.PAST_UNREADABLE,
            ErrorCode.LIMIT_EXCEEDED);

    static LoadFailure of(Problem problem) {
        return new LoadFailure(problem.code(), problem.detail(), problem.errors());
    }

    public Problem asProblem() {
        return new Problem(code, detail, errors);
    }

    boolean quotesOnlyKnownMembers() {
        return OF_KNOWN_MEMBERS.contains(code);
    }

    /**
     * This failure without the values that it quotes. If the detail quoted a field's name, the errors about fields go
     * too, since that name may be a cell that was taken for a header.
     */
    LoadFailure withoutValues() {
        String reason = code == ErrorCode.WRONG_TABLE ? detail : QuotedValues.removeFrom(detail);
        boolean mayNameCells =
                (code == ErrorCode.MALFORMED_BODY || code == ErrorCode.UNKNOWN_COLUMN) && !reason.equals(detail);
        return new LoadFailure(
                code,
                reason,
                errors.stream()
                        .filter(error -> !mayNameCells || error.column() == null)
                        .map(RowError::withoutValues)
                        .toList());
    }
}
