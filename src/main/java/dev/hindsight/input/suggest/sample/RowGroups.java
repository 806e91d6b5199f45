package dev.hindsight.input.suggest.sample;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The sampled rows, grouped by their values in some fields.
 *
 * @param ofRow each row's group, numbered from 0 with no gaps
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record RowGroups(int[] ofRow) {

    /** Groups the rows that have equal cells. */
    public static RowGroups by(List<?> cells) {
        var numbers = new HashMap<@Nullable Object, Integer>();
        return new RowGroups(cells.stream()
                .mapToInt(cell -> numbers.computeIfAbsent(cell, unseen -> numbers.size()))
                .toArray());
    }

    /** Splits these groups, so that two rows stay together only if each of the other groupings has them together too. */
    public RowGroups splitBy(Collection<RowGroups> others) {
        RowGroups groups = this;
        for (RowGroups other : others) {
            int[] coarse = groups.ofRow;
            groups = by(IntStream.range(0, coarse.length)
                    .mapToObj(row -> (long) coarse[row] * coarse.length + other.ofRow[row])
                    .toList());
        }
        return groups;
    }

    public static RowGroups byAll(List<RowGroups> parts) {
        return parts.get(0).splitBy(parts.subList(1, parts.size()));
    }

    public int count() {
        return IntStream.of(ofRow).max().orElse(-1) + 1;
    }
}
