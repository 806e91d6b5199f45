package dev.hindsight.input.suggest;

/**
 * How each row is followed by the next of its member, under some key.
 *
 * @param exclusive the next starts where it ends
 * @param inclusive the next starts a day, or at most a second, after its end
 * @param overlapping the next starts shortly before its end, or only a flag ends it, as in a table that was kept carelessly
 * @param leftOpen it has no end, so it is an old version that was never closed, or a row of another member
 * @param simultaneous the next starts so early that the two are hardly of one member
 * @param followed all of these, and those that a gap follows
 * @param current the rows that have no end and that none follows
 */
record Succession(
        int exclusive,
        int inclusive,
        int overlapping,
        int leftOpen,
        int simultaneous,
        int followed,
        int current,
        int members) {

    /** Fewer rows may follow one another by chance. */
    private static final int CONVINCING_ROWS = 5;

    int chained() {
        return exclusive + inclusive + overlapping;
    }

    /** The right key chains versions up. One that is too coarse piles them up, and one too fine does neither. */
    int merit() {
        return chained() - simultaneous;
    }

    /** Whether nine in ten of the rows that are followed meet the next, which contracts and campaigns seldom do. */
    boolean isTidy() {
        return chained() > 0 && chained() * 10 >= followed * 9;
    }

    /** Whether nine in ten of the rows that are followed have no end. */
    boolean closesNoRow() {
        return leftOpen > 0 && leftOpen * 10 >= followed * 9;
    }

    /** Whether the rows alone show versions, whatever the fields are named. */
    boolean isConvincing() {
        return isTidy() && chained() >= CONVINCING_ROWS && current * 2 >= members;
    }
}
