package dev.hindsight.output.parquet;

import java.math.BigDecimal;
import java.util.OptionalInt;

/** Finds the one scale at which Parquet holds all of a column's decimals exactly. */
public final class DecimalScale {

    /** DuckDB and Spark read no more digits than this as a decimal. */
    public static final int PRECISION = 38;

    /** A query over several files rounds to the first one's scale, so every file has this scale if its values allow it. */
    private static final int USUAL = 9;

    private int wholeDigits;
    private int fractionDigits;

    public void add(BigDecimal number) {
        wholeDigits = Math.max(wholeDigits, number.signum() == 0 ? 0 : number.precision() - number.scale());
        fractionDigits = Math.max(fractionDigits, number.scale());
    }

    /** Empty if no decimal type holds them all. They are then written as text rather than rounded. */
    public OptionalInt find() {
        int room = PRECISION - wholeDigits;
        return fractionDigits <= room
                ? OptionalInt.of(Math.max(fractionDigits, Math.min(USUAL, room)))
                : OptionalInt.empty();
    }
}
