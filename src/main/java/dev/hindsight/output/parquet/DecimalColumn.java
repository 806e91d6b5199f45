package dev.hindsight.output.parquet;

import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.output.TableColumn;
import dev.hindsight.platform.TemporaryFile;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parquet gives all decimals of a column one scale, and ours each have their own. So the values wait on disk until the
 * last has been seen. If no decimal type holds them all, they are written as text rather than rounded.
 */
final class DecimalColumn implements ColumnWriter {

    private static final byte[] NULL = {};

    /** A query over several files rounds to the first one's scale, so every file has this scale if its values allow it. */
    private static final int USUAL_SCALE = 9;

    private final TableColumn column;
    private final ChunkWriter.Workspace workspace;
    private final ByteWriter waiting = new ByteWriter();
    private List<TemporaryFile.Block> blocks = new ArrayList<>();
    private int wholeDigits;
    private int scale;

    DecimalColumn(TableColumn column, ChunkWriter.Workspace workspace) {
        this.column = column;
        this.workspace = workspace;
    }

    @Override
    public int add(@Nullable Object value) {
        int before = waiting.size();
        if (value instanceof BigDecimal number) {
            wholeDigits = Math.max(wholeDigits, number.signum() == 0 ? 0 : number.precision() - number.scale());
            scale = Math.max(scale, number.scale());
            waiting.sized(number.unscaledValue().toByteArray()).int32(number.scale());
        } else {
            waiting.sized(NULL);
        }
        int bytes = waiting.size() - before;
        if (waiting.size() >= workspace.pageBytes()) {
            blocks.add(workspace.file().append(waiting.drain()));
        }
        return bytes;
    }

    @Override
    public Supplier<ChunkWriter.Chunk> endGroup() {
        List<TemporaryFile.Block> group = blocks;
        group.add(workspace.file().append(waiting.drain()));
        blocks = new ArrayList<>();
        return () -> encoded(group);
    }

    @Override
    public ColumnForm form() {
        int room = ColumnForm.DECIMAL_DIGITS - wholeDigits;
        return scale <= room
                ? ColumnForm.decimal(column.name(), Math.max(scale, Math.min(USUAL_SCALE, room)))
                : ColumnForm.of(column);
    }

    private ChunkWriter.Chunk encoded(List<TemporaryFile.Block> group) {
        var chunk = new ChunkWriter(form(), workspace);
        for (TemporaryFile.Block block : group) {
            for (var in = new ByteReader(workspace.file().read(block)); in.hasMore(); ) {
                byte[] unscaled = in.sized();
                chunk.add(unscaled.length == 0 ? null : new BigDecimal(new BigInteger(unscaled), in.int32()));
            }
        }
        return chunk.finish();
    }
}
