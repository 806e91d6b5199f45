package dev.hindsight.input.cell;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.platform.Limits;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.util.unit.DataSize;

/** The refusals that several formats share. Row 0 stands for anything above the first data row. */
public final class Refusals {

    private Refusals() {}

    public static Problem malformed(long row, String fault) {
        return atRow(ErrorCode.MALFORMED_BODY, row, fault);
    }

    public static Problem malformed(long row, long line, String fault) {
        return atRow(ErrorCode.MALFORMED_BODY, row, line, fault);
    }

    public static Problem withAdvice(Problem refusal, String advice) {
        return new Problem(refusal.code(), refusal.detail() + advice, refusal.errors());
    }

    /** The refusal that a library has wrapped in a failure of its own, if there is one. */
    public static Optional<Problem> among(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(Problem.class::isInstance)
                .map(Problem.class::cast)
                .findFirst();
    }

    public static Problem invalid(long row, String fault) {
        return atRow(ErrorCode.INVALID_VALUE, row, fault);
    }

    public static Problem invalid(long row, long line, String fault) {
        return atRow(ErrorCode.INVALID_VALUE, row, line, fault);
    }

    public static Problem badGzip() {
        return ErrorCode.MALFORMED_BODY.problem("The body is labelled as gzip, but is cut off, damaged or not gzip."
                + " Send it again whole, or without 'Content-Encoding: gzip' if it is not compressed.");
    }

    public static Problem footerTooLong(int footerRows) {
        return ErrorCode.MALFORMED_BODY.problem("skipFooter is " + footerRows
                + ", but fewer rows than that follow the header. Send the whole file, or a lower skipFooter.");
    }

    public static Problem bodyTooLarge(Limits limits) {
        return pastLimit(0, "The body is larger than " + size(limits.bodySize()), "body-size");
    }

    public static Problem expandsTooFar(Limits limits) {
        return pastLimit(0, "The body expands to more than " + size(limits.expandedSize()), "expanded-size");
    }

    public static Problem cellTooLarge(Limits limits, long row) {
        return pastLimit(row, "A value is larger than " + size(limits.cellSize()), "cell-size");
    }

    public static Problem rowTooLarge(Limits limits) {
        return pastLimit(0, "A row is larger than " + size(limits.rowSize()), "row-size");
    }

    public static Problem tooManyFields(Limits limits, long row) {
        return pastLimit(row, "There are more than " + limits.fields() + " fields", "fields");
    }

    public static Problem nestedTooDeep(Limits limits, long row) {
        return pastLimit(row, "A value is nested deeper than " + limits.jsonDepth() + " levels", "json-depth");
    }

    public static String size(DataSize size) {
        long bytes = size.toBytes();
        if (bytes % (1 << 20) != 0) {
            return bytes + " bytes";
        }
        return bytes % (1 << 30) == 0 ? size.toGigabytes() + " GB" : size.toMegabytes() + " MB";
    }

    private static Problem pastLimit(long row, String fault, String setting) {
        return atRow(ErrorCode.LIMIT_EXCEEDED, row, fault + ". Send less, or raise hindsight.limits." + setting + ".");
    }

    private static Problem atRow(ErrorCode code, long row, String fault) {
        return atRow(code, row, 0, fault);
    }

    private static Problem atRow(ErrorCode code, long row, long line, String fault) {
        var error = new RowError(row, null, null, fault, line == 0 ? null : line, null);
        return row == 0 ? code.problem(fault) : new Problem(code, error.describe(), List.of(error));
    }
}
