package dev.hindsight.input.rows;

import dev.hindsight.input.cell.Records;
import dev.hindsight.input.raw.RawRecords;
import dev.hindsight.input.spec.ReadOptions;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A batch whose caller chooses, record by record, which ones to have typed.
 *
 * @param options how the batch's values are read
 * @param conventions gives those that the typed rows have decided so far, such as that a column's dates have the day first
 */
public record RawRows(
        RawRecords records,
        ReadOptions options,
        Function<Records.Row, InputRow> typing,
        Supplier<Set<String>> conventions) {}
