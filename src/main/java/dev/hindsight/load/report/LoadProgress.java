package dev.hindsight.load.report;

/** How far one load has come. Its stages write this, and the {@link Heartbeat} reads it. */
public final class LoadProgress {

    public enum Phase {
        WAITING,
        READING,
        COMPARING,
        WRITING
    }

    private volatile Phase phase = Phase.WAITING;
    private volatile long rows;

    public void enter(Phase next) {
        phase = next;
    }

    public void read(long rowsSoFar) {
        rows = rowsSoFar;
    }

    Phase phase() {
        return phase;
    }

    long rows() {
        return rows;
    }
}
