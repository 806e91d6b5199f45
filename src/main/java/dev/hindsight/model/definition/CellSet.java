package dev.hindsight.model.definition;

import java.util.BitSet;
import java.util.List;

/** Some of a dimension's cells, whatever their columns are named, and whether or not those still exist. */
public final class CellSet {
    /** The order of the aspects decides the stored bits, so it must never change. */
    private static final List<Cell.Aspect> ASPECTS =
            List.of(Cell.Aspect.VALUE, Cell.Aspect.PREVIOUS, Cell.Aspect.CURRENT);

    private final BitSet bits;

    private CellSet(BitSet bits) {
        this.bits = bits;
    }

    public static CellSet of(List<Cell> cells) {
        return fromBytes(new byte[0]).with(cells);
    }

    public static CellSet fromBytes(byte[] bytes) {
        return new CellSet(BitSet.valueOf(bytes));
    }

    /** The cell's bit in {@link #toBytes}, numbered as PostgreSQL's {@code get_bit} numbers them. */
    public static int bitOf(Cell cell) {
        return (cell.column().id() - 1) * ASPECTS.size() + ASPECTS.indexOf(cell.aspect());
    }

    public CellSet with(List<Cell> cells) {
        var more = (BitSet) bits.clone();
        cells.forEach(cell -> more.set(bitOf(cell)));
        return new CellSet(more);
    }

    public boolean contains(Cell cell) {
        return bits.get(bitOf(cell));
    }

    public boolean isEmpty() {
        return bits.isEmpty();
    }

    public byte[] toBytes() {
        return bits.toByteArray();
    }
}
