package dev.hindsight.input.rows;

import dev.hindsight.input.spec.RowSpec;
import java.util.Optional;
import java.util.function.Consumer;

/** A batch that can be read as typed rows: an upload, or the result of a query. */
public interface RowSource {

    /**
     * Hands over each data row in order, on the calling thread, bad rows included.
     *
     * @throws dev.hindsight.model.problem.Problem if the batch as a whole cannot be read
     */
    void read(RowSpec spec, Consumer<InputRow> rows);

    /** Hands over the batch as raw rows if it has them, and otherwise each row as {@link #read} does. */
    default void readRaw(RowSpec spec, Consumer<RawRows> raw, Consumer<InputRow> otherwise) {
        read(spec, otherwise);
    }

    /** Whether rows for one member at one time are a sequence of changes, rather than a conflict. */
    default boolean ordered() {
        return false;
    }

    /**
     * Whether the rows are a table's as it is now, although each has the time of its last change. It is known from the
     * first row on.
     */
    default boolean showsThePresent() {
        return false;
    }

    /** Whether the batch is the download of a load's rejected rows, perhaps mended. */
    default boolean isOfRejects() {
        return false;
    }

    /** Whether the request, or its feed's defaults, name the table that its change events are to be of. */
    default boolean namesItsTable() {
        return false;
    }

    /** The one source table that the batch's change events came from. It is known once {@link #read} has returned. */
    default Optional<String> table() {
        return Optional.empty();
    }
}
