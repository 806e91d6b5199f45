package dev.hindsight.input.suggest.history;

/**
 * Counts the rows of a history table by how their member's next row follows them, under some key.
 *
 * @param exclusive rows whose next row starts where they end
 * @param inclusive rows whose next row starts a day, or at most a second, after they end
 * @param overlapping rows that end shortly after the next starts, or that only a flag ends, as in a careless table
 * @param leftOpen rows with no end, which are old versions that were never closed, or rows of another member
 * @param simultaneous rows whose next row starts so early that the two are hardly of one member
 * @param followed all rows that have a next row, even after a gap
 * @param current rows that have no end and no next row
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

    /** Scores the key. The right one chains versions, one that is too coarse overlaps them, and one too fine does neither. */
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
