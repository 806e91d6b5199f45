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
 * last has been seen.
 */
final class DecimalColumn implements ColumnWriter {

    private static final byte[] NULL = {};

    private final TableColumn column;
    private final ChunkWriter.Workspace workspace;
    private final ByteWriter waiting = new ByteWriter();
    private final DecimalScale scale = new DecimalScale();
    private List<TemporaryFile.Block> blocks = new ArrayList<>();

    DecimalColumn(TableColumn column, ChunkWriter.Workspace workspace) {
        this.column = column;
        this.workspace = workspace;
    }

    @Override
    public int add(@Nullable Object value) {
        int before = waiting.size();
        if (value instanceof BigDecimal number) {
            scale.add(number);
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
        return ColumnForm.of(column, scale.find());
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
