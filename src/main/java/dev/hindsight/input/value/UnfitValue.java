package dev.hindsight.input.value;

/** A value that does not fit its type. The message is a sentence that says why, without quoting the value. */
public final class UnfitValue extends RuntimeException {

    private final String reason;

    public UnfitValue(String reason) {
        // No stack trace: a bad column throws once for each of its rows.
        super(reason, null, false, false);
        this.reason = reason;
    }

    @Override
    public String getMessage() {
        return reason;
    }
}
