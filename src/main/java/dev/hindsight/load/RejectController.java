package dev.hindsight.load;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.GetList;
import dev.hindsight.api.Page;
import dev.hindsight.api.Paging;
import dev.hindsight.api.ResponseFormat;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.loads.RejectedRow;
import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.load.report.LoadReports;
import dev.hindsight.load.report.RejectJson;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.Values;
import dev.hindsight.output.CsvOutput;
import dev.hindsight.output.WorkbookTable;
import dev.hindsight.output.parquet.ParquetTable;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

@RestController
record RejectController(Dimensions dimensions, LoadReports reports, RejectedRows rejectedRows, JsonMapper json) {

    /** Returns null once the answer has been streamed. */
    @GetList(ApiOutline.DIMENSION + "/loads/{id}/rejects")
    @Operation(
            tags = ApiOutline.AUDIT,
            summary = "The rows that a load set aside",
            description =
                    "As CSV, Parquet or Excel they are the rows as they came, with the reason added. That file can be mended and loaded, though never as a full load or a reload.")
    @Nullable
    Page<RejectJson> listRejects(
            @PathVariable String name,
            @Parameter(example = "1") @PathVariable long id,
            @ParameterObject Paging paging,
            @Parameter(description = ResponseFormat.PARAMETER)
                    @RequestParam(name = "format", required = false)
                    @Nullable
                    ResponseFormat asked,
            @Parameter(description = CsvOutput.ESCAPE_FORMULAS) @RequestParam(required = false) @Nullable
                    Boolean escapeFormulas,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        Dimension dimension = dimensions.require(name);
        long loadId = reports.require(dimension, id).id();
        ResponseFormat format = ResponseFormat.ofList(asked, request);
        if (format != ResponseFormat.JSON) {
            OutputStream out = format.beginFile(response, name + "-rejects-" + loadId, dimension.revision());
            var rejects = new RejectExport(rejectedRows, loadId);
            switch (format) {
                case CSV -> rejects.sendCsv(new CsvOutput(out, CsvOutput.Formulas.of(escapeFormulas)));
                case JSON, JSONL -> rejects.sendLines(json, out);
                case PARQUET -> rejects.sendTable(ParquetTable::of, out);
                case XLSX ->
                    rejects.sendTable(
                            columns -> new WorkbookTable(
                                    columns, dimension.definition().timeZone()),
                            out);
            }
            return null;
        }
        response.setContentType(MediaType.APPLICATION_JSON_VALUE);
        return paging.page(
                "rejects " + loadId,
                new Paging.Items<RejectedRow>(
                        (position, limit) ->
                                rejectedRows.after(loadId, position == null ? 0 : position.varint(), limit),
                        row -> new ByteWriter().varint(row.row()),
                        row -> row.cells().stream().mapToLong(Values::weightOf).sum()
                                + Paging.ERROR_BYTES * row.errors().size()),
                rows -> rows.stream().map(RejectJson::of).toList());
    }
}
