/**
 * Tables as Parquet files. parquet-java encodes the values. The file around them is written here, since that library's
 * writer needs Hadoop, holds a whole row group in memory, and must know a decimal's scale before its first value.
 */
@NullMarked
package dev.hindsight.output.parquet;

import org.jspecify.annotations.NullMarked;
