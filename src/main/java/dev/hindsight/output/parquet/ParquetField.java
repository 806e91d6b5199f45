package dev.hindsight.output.parquet;

import dev.hindsight.output.TableColumn;
import java.util.OptionalInt;

/**
 * A column of a table format's data file. Readers know it by its id, and every file of the table gives it the same type.
 *
 * @param scale of a decimal, which is text if it has none
 */
public record ParquetField(int id, TableColumn column, OptionalInt scale) {}
