package dev.hindsight.load;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.GetList;
import dev.hindsight.api.Page;
import dev.hindsight.api.Paging;
import dev.hindsight.api.ResponseFormat;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.RejectedRow;
import dev.hindsight.catalog.RejectedRows;
import dev.hindsight.load.report.LoadReports;
import dev.hindsight.load.report.RejectJson;
import dev.hindsight.load.stage.RowRejections;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.Values;
import dev.hindsight.output.CsvOutput;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.SequenceWriter;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

@RestController
class RejectController {

    private final Dimensions dimensions;
    private final LoadReports reports;
    private final RejectedRows rejectedRows;
    private final JsonMapper json;

    RejectController(Dimensions dimensions, LoadReports reports, RejectedRows rejectedRows, JsonMapper json) {
        this.dimensions = dimensions;
        this.reports = reports;
        this.rejectedRows = rejectedRows;
        this.json = json;
    }

    /** Returns null once the answer has been streamed. */
    @GetList(ApiOutline.DIMENSION + "/loads/{id}/rejects")
    @Operation(
            tags = ApiOutline.AUDIT,
            summary = "The rows that a load set aside",
            description = "As CSV they are the rows as they came, with the reason added. Mend that file and load it.")
    @Nullable
    Page<RejectJson> listRejects(
            @PathVariable String name,
            @Parameter(example = "1") @PathVariable long id,
            @ParameterObject Paging paging,
            @Parameter(description = CsvOutput.ESCAPE_FORMULAS) @RequestParam(required = false) @Nullable
                    Boolean escapeFormulas,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        Dimension dimension = dimensions.require(name);
        long loadId = reports.require(dimension, id).id();
        ResponseFormat format = ResponseFormat.of(request);
        if (format == ResponseFormat.CSV) {
            writeCsv(
                    loadId,
                    new CsvOutput(format.begin(response, dimension.revision()), CsvOutput.Formulas.of(escapeFormulas)));
            return null;
        }
        if (format == ResponseFormat.JSON_LINES) {
            try (SequenceWriter lines = json.writer()
                    .without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
                    .withRootValueSeparator("\n")
                    .writeValues(format.begin(response, dimension.revision()))) {
                rejectedRows.forEach(loadId, row -> lines.write(RejectJson.of(row)));
            }
            return null;
        }
        response.setContentType(MediaType.APPLICATION_JSON_VALUE);
        return paging.page(
                "rejects " + loadId,
                new Paging.Source<RejectedRow>(
                        (position, limit) ->
                                rejectedRows.after(loadId, position == null ? 0 : position.varint(), limit),
                        row -> new ByteWriter().varint(row.row()),
                        row -> row.cells().stream().mapToLong(Values::weightOf).sum()
                                + Paging.ERROR_BYTES * row.errors().size()),
                rows -> rows.stream().map(RejectJson::of).toList());
    }

    /** Rows of JSON each name their own fields, so the header is all of those. A misshapen row stays as misshapen. */
    private void writeCsv(long loadId, CsvOutput csv) throws IOException {
        List<String> header = new ArrayList<>();
        rejectedRows.forEach(loadId, row -> {
            if (header.isEmpty()) {
                header.addAll(row.fields());
            } else if (!header.equals(row.fields())) {
                Set<String> known = Set.copyOf(header);
                row.fields().stream().filter(field -> !known.contains(field)).forEach(header::add);
            }
        });
        // A file that was itself a download of rejects has an old reason, which the new one replaces.
        boolean hadReason = !header.isEmpty() && header.get(header.size() - 1).equals(RowRejections.REASON_FIELD);
        List<String> kept = hadReason ? header.subList(0, header.size() - 1) : header;
        csv.row(Stream.concat(kept.stream(), Stream.of(RowRejections.REASON_FIELD))
                .toList());
        rejectedRows.forEach(loadId, row -> {
            List<@Nullable String> cells = new ArrayList<>(row.cells());
            if (cells.size() == row.fields().size()) {
                cells = new ArrayList<>(
                        header.equals(row.fields())
                                ? cells.subList(0, kept.size())
                                : kept.stream()
                                        .map(RejectJson.of(row).fields()::get)
                                        .toList());
            }
            cells.add(row.errors().stream()
                    .map(error -> (error.column() == null ? "" : error.column() + ": ") + error.message())
                    .collect(Collectors.joining(" ")));
            csv.row(cells);
        });
        csv.flush();
    }
}
