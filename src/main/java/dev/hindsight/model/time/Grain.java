package dev.hindsight.model.time;

/** The resolution of validity. */
public enum Grain {
    DAY(86_400_000_000L),
    SECOND(1_000_000L),
    MICROSECOND(1L);

    private final long micros;

    Grain(long micros) {
        this.micros = micros;
    }

    public long micros() {
        return micros;
    }
}
