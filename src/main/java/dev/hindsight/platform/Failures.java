package dev.hindsight.platform;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.transaction.TransactionSystemException;

/** Decides what a caller is told about an exception, however deeply its cause is wrapped. */
public final class Failures {

    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

    /** Bounds the walk through causes, which may form a cycle. */
    private static final int MAX_DEPTH = 20;

    private Failures() {}

    /** Never passes on a message that was not written for callers. Logging an internal error is up to the caller. */
    public static Problem asProblem(Throwable failure) {
        // Running out of memory causes other failures, such as a broken connection, so it goes before them.
        if (ranOutOfMemory(failure)) {
            return ErrorCode.UNAVAILABLE.problem("The service ran out of memory. Try again when it has less to do, or"
                    + " give it a larger heap: raise Java's -Xmx.");
        }
        return causes(failure)
                .flatMap(cause -> recognize(cause).stream())
                .findFirst()
                .orElseGet(() -> ErrorCode.INTERNAL_ERROR.problem(
                        "The service failed in a way that it did not expect. Its log has the cause."));
    }

    /** The problem for a failure of work that has no caller to tell. A failure that nobody expected is logged. */
    public static Problem asLoggedProblem(Throwable failure, String work) {
        Problem problem = asProblem(failure);
        if (problem.code() == ErrorCode.INTERNAL_ERROR) {
            LOG.error("{} failed", work, failure);
        }
        return problem;
    }

    /** The failure itself or the first of its causes that has the type. */
    public static <T extends Throwable> Optional<T> cause(Throwable failure, Class<T> type) {
        return causes(failure).filter(type::isInstance).map(type::cast).findFirst();
    }

    /** Whether memory ran out, even if a failure of the clean-up afterwards has suppressed that error. */
    static boolean ranOutOfMemory(Throwable failure) {
        return causes(failure)
                .flatMap(cause -> Stream.concat(Stream.of(cause), Stream.of(cause.getSuppressed())))
                .anyMatch(related -> cause(related, OutOfMemoryError.class).isPresent());
    }

    private static Stream<Throwable> causes(Throwable failure) {
        Stream<Throwable> chain =
                Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MAX_DEPTH);
        // When a rollback fails too, Spring keeps the first failure in a field, and not as a cause.
        return failure instanceof TransactionSystemException rollback && rollback.getApplicationException() != null
                ? Stream.concat(causes(rollback.getApplicationException()), chain)
                : chain;
    }

    private static Optional<Problem> recognize(Throwable cause) {
        if (cause instanceof Problem problem) {
            return Optional.of(problem);
        }
        if (!(cause instanceof SQLException sql)) {
            return Optional.empty();
        }
        String state = Objects.requireNonNullElse(sql.getSQLState(), "");
        // A cluster's coordinator passes on a worker's message, but not its state.
        if (String.valueOf(sql.getMessage()).startsWith("ERROR: row is too big")) {
            return Optional.of(ErrorCode.LIMIT_EXCEEDED.problem(
                    "A version is too wide for a PostgreSQL row, which holds about 8,000 bytes. A text takes up to 24 of"
                            + " them however long it is, so the cause is the number of columns that have values. Split the"
                            + " dimension, or gather some columns in one of type json."));
        }
        if (state.startsWith("54")) {
            return Optional.of(ErrorCode.LIMIT_EXCEEDED.problem(
                    "The request is past one of PostgreSQL's own limits, such as the size of a key or a value. Send"
                            + " smaller values."));
        }
        if (state.startsWith("53")) {
            return Optional.of(ErrorCode.UNAVAILABLE.problem(
                    "The database is out of disk space, memory or connections. Try again once it has room."));
        }
        if (isLostConnection(sql, state)) {
            return Optional.of(ErrorCode.UNAVAILABLE.problem(
                    "The database cannot be reached at the moment. Try again shortly; an Idempotency-Key makes"
                            + " that safe for a load."));
        }
        return Optional.empty();
    }

    /** Class 08 is a broken connection, and 57P a server that is stopping, has crashed or is starting. */
    private static boolean isLostConnection(SQLException failure, String state) {
        return Stream.of("08", "57P").anyMatch(state::startsWith)
                || failure instanceof SQLTransientConnectionException
                // The pool's answer, without a state, for a connection that it has found broken.
                || "Connection is closed".equals(failure.getMessage());
    }
}
