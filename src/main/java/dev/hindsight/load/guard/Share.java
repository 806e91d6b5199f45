package dev.hindsight.load.guard;

import java.math.BigDecimal;

/** The most of a feed's living members that one load may touch. */
record Share(BigDecimal maxPercent) {

    /** Fewer members than this are never too many. */
    static final int FEW = 10;

    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

    boolean isAll() {
        return maxPercent.compareTo(HUNDRED) >= 0;
    }

    boolean isExceededBy(long touched, long living) {
        return touched >= FEW
                && HUNDRED.multiply(BigDecimal.valueOf(touched))
                                .compareTo(maxPercent.multiply(BigDecimal.valueOf(living)))
                        > 0;
    }

    /** So many living members settle the question, which spares counting them all. */
    long enoughLivingFor(long touched) {
        return touched < FEW ? touched + 1 : (long) (touched * 100 / maxPercent.doubleValue() + 2);
    }
}
