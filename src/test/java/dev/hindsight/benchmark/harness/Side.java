package dev.hindsight.benchmark.harness;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** One way to keep the customers' history: Hindsight, or the SQL that it replaces. Closing it drops the history. */
public sealed interface Side extends AutoCloseable permits Dimension, TypedTable {

    void load(Extract extract) throws IOException, SQLException;

    /** Writes the facts with a surrogate key appended to each. */
    void lookUp(Path facts, OutputStream keyed) throws IOException, SQLException;

    /** The relation that has every version. */
    String relation();

    /** The tables that hold its data. */
    List<String> tables();

    @Override
    void close() throws IOException;
}
