package dev.hindsight.output.parquet;

import dev.hindsight.model.value.ColumnType;
import dev.hindsight.output.TableColumn;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One column of a file, through all its row groups. */
sealed interface ColumnWriter permits ColumnWriter.Direct, DecimalColumn {

    static ColumnWriter of(TableColumn column, ChunkWriter.Workspace workspace) {
        return column.type() == ColumnType.DECIMAL
                ? new DecimalColumn(column, workspace)
                : new Direct(ColumnForm.of(column, OptionalInt.empty()), workspace);
    }

    /** Returns about how many bytes the value takes before any compression. */
    int add(@Nullable Object value);

    /** Ends a row group. A {@link DecimalColumn} can supply the group's chunk only after the file's last group. */
    Supplier<ChunkWriter.Chunk> endGroup();

    ColumnForm form();

    /** A column whose form is known from the start. */
    final class Direct implements ColumnWriter {

        private final ColumnForm form;
        private final ChunkWriter.Workspace workspace;
        private ChunkWriter chunk;

        Direct(ColumnForm form, ChunkWriter.Workspace workspace) {
            this.form = form;
            this.workspace = workspace;
            chunk = new ChunkWriter(form, workspace);
        }

        @Override
        public int add(@Nullable Object value) {
            return chunk.add(value);
        }

        @Override
        public Supplier<ChunkWriter.Chunk> endGroup() {
            ChunkWriter.Chunk finished = chunk.finish();
            chunk = new ChunkWriter(form, workspace);
            return () -> finished;
        }

        @Override
        public ColumnForm form() {
            return form;
        }
    }
}
