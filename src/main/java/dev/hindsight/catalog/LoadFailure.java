package dev.hindsight.catalog;

import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.Problem;
import dev.hindsight.model.RowError;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Why a load failed, as it is stored. */
public record LoadFailure(ErrorCode code, String detail, List<RowError> errors) {

    /** These quote only rows whose members are known, and so are known not to be erased. */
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

    private static final Pattern FIRST_TO_LAST_QUOTE = Pattern.compile("(?s)(?<!\\p{L})['\"].*['\"]");

    public static LoadFailure of(Problem problem) {
        return new LoadFailure(problem.code(), problem.detail(), problem.errors());
    }

    public Problem asProblem() {
        return new Problem(code, detail, errors);
    }

    /** Without what could be an erased member's, such as a first row that was taken for the header. */
    public LoadFailure withoutStrayQuotes() {
        return OF_KNOWN_MEMBERS.contains(code)
                ? this
                : new LoadFailure(code, FIRST_TO_LAST_QUOTE.matcher(detail).replaceFirst("…"), List.of());
    }
}
