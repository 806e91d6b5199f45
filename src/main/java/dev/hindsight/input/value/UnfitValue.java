package dev.hindsight.input.value;

/** A value that does not fit its type. The message is a sentence that says why, without quoting the value. */
public final class UnfitValue extends RuntimeException {

    /** How much of a batch the value makes unreadable. */
    public enum Reach {
        ITS_ROW,
        /** The value shows that other values may be misread, so setting its row aside would not do. */
        THE_BATCH
    }

    private final String reason;
    private final Reach reach;

    public UnfitValue(String reason) {
        this(reason, Reach.ITS_ROW);
    }

    UnfitValue(String reason, Reach reach) {
        // No stack trace: a bad column throws once for each of its rows.
        super(reason, null, false, false);
        this.reason = reason;
        this.reach = reach;
    }

    public Reach reach() {
        return reach;
    }

    @Override
    public String getMessage() {
        return reason;
    }
}
