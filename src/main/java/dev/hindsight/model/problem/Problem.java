package dev.hindsight.model.problem;

import java.util.List;

/** A refusal that the caller can act on. Its message is the {@code detail} that the caller reads. */
public final class Problem extends RuntimeException {

    public static final int MAX_ERRORS = 100;

    private final ErrorCode code;
    private final String detail;
    private final transient List<RowError> errors;

    public Problem(ErrorCode code, String detail) {
        this(code, detail, List.of());
    }

    public Problem(ErrorCode code, String detail, List<RowError> errors) {
        super(detail);
        this.code = code;
        this.detail = detail;
        this.errors = errors.stream().limit(MAX_ERRORS).toList();
    }

    public ErrorCode code() {
        return code;
    }

    public String detail() {
        return detail;
    }

    public List<RowError> errors() {
        return errors;
    }
}
