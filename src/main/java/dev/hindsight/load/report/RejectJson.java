package dev.hindsight.load.report;

import dev.hindsight.catalog.loads.RejectedRow;
import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.value.Values;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Schema(name = "Reject", description = "A row that a load set aside")
public record RejectJson(
        @Schema(description = "Counted from 1 among the data rows")
        long row,

        @Schema(description = "Its cells as they came. One beyond the header goes by its number, such as `#4`.")
        Map<String, @Nullable String> fields,

        List<RowError> errors) {

    private static final int SAMPLE_ROWS = 100;
    private static final long SAMPLE_BYTES = 2 << 20;

    public static RejectJson of(RejectedRow row) {
        Map<String, @Nullable String> fields = new LinkedHashMap<>();
        for (int index = 0; index < row.cells().size(); index++) {
            boolean named =
                    index < row.fields().size() && !row.fields().get(index).isBlank();
            fields.put(
                    named ? row.fields().get(index) : "#" + (index + 1),
                    row.cells().get(index));
        }
        return new RejectJson(row.row(), fields, row.errors());
    }

    /** The first rejects, which a dry run shows. */
    public static List<RejectJson> sample(Iterator<RejectedRows.OfMember> rows) {
        List<RejectJson> sample = new ArrayList<>();
        for (long bytes = 0; rows.hasNext() && sample.size() < SAMPLE_ROWS && bytes < SAMPLE_BYTES; ) {
            RejectedRow row = rows.next().row();
            bytes += row.cells().stream().mapToLong(Values::weightOf).sum();
            sample.add(of(row));
        }
        return sample;
    }
}
