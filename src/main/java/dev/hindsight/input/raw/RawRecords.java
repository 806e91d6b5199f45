package dev.hindsight.input.raw;

import com.dynatrace.hash4j.hashing.HashValue128;
import dev.hindsight.input.cell.Records;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records that can be told by a raw hash, and passed over, before they are parsed. Under one {@link #layout}, records with
 * one raw hash have the same cells in all fields that the reader's caller uses.
 */
public interface RawRecords extends Records {

    /** Describes what else decides a record's cells, such as the charset and the separator. It need not cover the header. */
    String layout();

    /** The raw hash of what comes next. Null at the end, and where that cannot be told without parsing. */
    @Nullable
    HashValue128 peek();

    /** Passes over what {@link #peek} has hashed, which the caller knows to be one data row, and gives that row's number. */
    long skip();

    /** Whether the row that {@link #next} gave last is exactly what {@link #peek} had hashed. A row of several lines is not. */
    default boolean gaveWhatWasPeeked() {
        return true;
    }

    /** Follows {@link #peek}, and guesses the raw hashes of up to so many records from that one on. */
    default List<HashValue128> likelyHashesAhead(int records) {
        return List.of();
    }

    /** Starts another pass, which has at least the rows that were skipped. The caller closes it. */
    Records again();
}
