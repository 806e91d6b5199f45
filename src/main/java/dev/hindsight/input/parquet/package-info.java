/**
 * Parquet files as rows, one page of each column at a time.
 *
 * <p>parquet-java supplies the metadata's structures. Its reader is not used: it needs Hadoop, holds a whole row group,
 * and allocates whatever a damaged file claims. Nor are its decoders, which hold all of a page's values at once, as
 * {@code DecoderMemoryTest} shows. Here a length is believed only as far as its bytes are there. Damage shows as the
 * unchecked exception of a buffer or a codec, which {@code ParquetFile.explained} makes a refusal.
 */
@NullMarked
package dev.hindsight.input.parquet;

import org.jspecify.annotations.NullMarked;
