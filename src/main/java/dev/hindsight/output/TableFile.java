package dev.hindsight.output;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An export in a format that keeps its columns' types. */
public interface TableFile extends ExportFile {

    /** Takes a value, or null, for each {@link TableColumn}. */
    void add(List<? extends @Nullable Object> row);
}
