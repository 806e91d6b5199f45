package dev.hindsight.input.debezium;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.json.JsonObjects.Fields;
import dev.hindsight.model.problem.ErrorCode;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a batch has of one table: how many change events, and a hash by which they are known when they come again. */
public final class TableEvents {

    private static final int MAX_TABLES = 10_000;

    private final HashStream128 hash = Hashing.xxh3_128().hashStream();
    private long count;

    private TableEvents() {}

    /** An item that names no table is refused. To pass over it would lose a whole stream that is set up wrongly. */
    public static Map<SourceTable, TableEvents> in(FileContent content) {
        Map<SourceTable, TableEvents> tables = new HashMap<>();
        try (var events = new ChangeEvents(content)) {
            for (ChangeEvent event = events.next(); event != null; event = events.next()) {
                SourceTable table = event.source().table();
                if (event.whyNoEvent() != null) {
                    throw Refusals.invalid(
                            event.number(), event.whyNoEvent() + " Send the events whole, and not flattened.");
                } else if (table == null) {
                    throw Refusals.invalid(
                            event.number(), "The event has no source.table, so its dimension is not known.");
                }
                tables.computeIfAbsent(table, any -> new TableEvents()).add(event);
                if (tables.size() > MAX_TABLES) {
                    throw ErrorCode.LIMIT_EXCEEDED.problem(
                            "The batch has events of more than " + MAX_TABLES + " tables. Send smaller batches.");
                }
            }
        }
        return tables;
    }

    public long count() {
        return count;
    }

    /** Equal events give an equal hash, whatever else their batch holds, and however it is laid out. */
    public String hash() {
        return HexFormat.of().formatHex(hash.get().toByteArray());
    }

    private void add(ChangeEvent event) {
        count++;
        hash.putString(event.operation());
        hash.putInt(Objects.hashCode(event.schema()));
        hash.putLong(event.processed() == null ? 0 : event.processed().toEpochMilli());
        add(event.source().fields());
        add(event.before());
        add(event.after());
    }

    private void add(@Nullable Fields fields) {
        hash.putInt(fields == null ? 0 : fields.names().hashCode());
        for (int index = 0; fields != null && index < fields.cells().length; index++) {
            hash.putNullable(Cells.shown(fields.cells()[index]), (text, sink) -> sink.putString(text));
        }
    }
}
