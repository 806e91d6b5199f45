package dev.hindsight.model.problem;

import dev.hindsight.model.Spelling;

/** Every way in which a request can fail. The codes are part of the API. */
public enum ErrorCode {
    INVALID_PARAMETER(400, "Invalid parameter"),
    MALFORMED_BODY(400, "Malformed body"),
    UNAUTHENTICATED(401, "Unauthenticated"),
    FORBIDDEN(403, "Forbidden"),
    NOT_FOUND(404, "Not found"),
    METHOD_NOT_ALLOWED(405, "Method not allowed"),
    NOT_ACCEPTABLE(406, "Not acceptable"),
    MASS_DELETE(409, "Mass delete"),
    MASS_UPDATE(409, "Mass update"),
    PAST_UNREADABLE(409, "Past unreadable"),
    INCOMPATIBLE_DEFINITION(409, "Incompatible definition"),
    IN_PROGRESS(409, "In progress"),
    GONE(410, "Gone"),
    LIMIT_EXCEEDED(413, "Limit exceeded"),
    UNSUPPORTED_FORMAT(415, "Unsupported format"),
    INVALID_DEFINITION(422, "Invalid definition"),
    INVALID_VALUE(422, "Invalid value"),
    DUPLICATE_KEY(422, "Duplicate key"),
    UNKNOWN_COLUMN(422, "Unknown column"),
    MISSING_COLUMN(422, "Missing column"),
    MISSING_TIME(422, "Missing time"),
    FUTURE_TIME(422, "Future time"),
    OVERLAP(422, "Overlap"),
    AMBIGUOUS_END(422, "Ambiguous end"),
    KEY_CONFLICT(422, "Key conflict"),
    WRONG_TABLE(422, "Wrong table"),
    IDEMPOTENCY_MISMATCH(422, "Idempotency mismatch"),
    BUSY(429, "Busy"),
    INTERNAL_ERROR(500, "Internal error"),
    UNAVAILABLE(503, "Unavailable");

    private final int status;
    private final String title;

    ErrorCode(int status, String title) {
        this.status = status;
        this.title = title;
    }

    public int status() {
        return status;
    }

    public String title() {
        return title;
    }

    /** The spelling that clients see, such as {@code mass-delete}. */
    public String code() {
        return Spelling.of(this);
    }

    /** The detail should name the cause and the way out. */
    public Problem problem(String detail) {
        return new Problem(this, detail);
    }
}
