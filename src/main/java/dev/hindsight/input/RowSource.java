package dev.hindsight.input;

import java.util.function.Consumer;

/** A batch that can be read as typed rows: an upload, or the result of a query. */
public interface RowSource {

    /**
     * Hands over each data row in order, on the calling thread, bad rows included.
     *
     * @throws dev.hindsight.model.Problem if the batch as a whole cannot be read
     */
    void read(RowSpec shape, Consumer<InputRow> rows);

    /** Whether rows for one member at one time are a sequence of changes, rather than a conflict. */
    default boolean ordered() {
        return false;
    }
}
