package dev.hindsight.model.problem;

import dev.hindsight.model.Spelling;

/** Every way in which a request can fail. The codes are part of the API. */
public enum ErrorCode {
    INVALID_PARAMETER(400),
    MALFORMED_BODY(400),
    UNAUTHENTICATED(401),
    FORBIDDEN(403),
    NOT_FOUND(404),
    METHOD_NOT_ALLOWED(405),
    NOT_ACCEPTABLE(406),
    MASS_DELETE(409),
    MASS_UPDATE(409),
    PAST_UNREADABLE(409),
    INCOMPATIBLE_DEFINITION(409),
    IN_PROGRESS(409),
    MERGED_MEMBER(409),
    GONE(410),
    FORGOTTEN(410),
    LIMIT_EXCEEDED(413),
    UNSUPPORTED_FORMAT(415),
    INVALID_DEFINITION(422),
    INVALID_VALUE(422),
    DUPLICATE_KEY(422),
    UNKNOWN_COLUMN(422),
    MISSING_COLUMN(422),
    MISSING_TIME(422),
    FUTURE_TIME(422),
    BEFORE_HORIZON(422),
    OVERLAP(422),
    AMBIGUOUS_END(422),
    AMBIGUOUS_MATCH(422),
    KEY_CONFLICT(422),
    WRONG_TABLE(422),
    IDEMPOTENCY_MISMATCH(422),
    BUSY(429),
    INTERNAL_ERROR(500),
    UNAVAILABLE(503);

    private final int status;

    ErrorCode(int status) {
        this.status = status;
    }

    public int status() {
        return status;
    }

    /** The code as words, such as {@code Mass delete}. */
    public String title() {
        return name().charAt(0) + code().substring(1).replace('-', ' ');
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
