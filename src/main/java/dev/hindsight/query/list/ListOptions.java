package dev.hindsight.query.list;

import dev.hindsight.api.Paging;
import dev.hindsight.api.ResponseFormat;
import dev.hindsight.output.CsvOutput;
import dev.hindsight.query.AtRevision;
import io.swagger.v3.oas.annotations.Parameter;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

/** The parameters that every list of a revision takes. */
@ParameterObject
public record ListOptions(
        @Parameter(description = Paging.LIMIT) @Nullable Integer limit,
        @Parameter(description = Paging.CURSOR) @Nullable String cursor,

        @Parameter(description = AtRevision.REVISION) @Nullable
        Long revision,

        @Parameter(description = AtRevision.KNOWN_AT) @Nullable
        String knownAt,

        @Parameter(description = ResponseFormat.PARAMETER) @Nullable
        ResponseFormat format,

        @Parameter(description = CsvOutput.ESCAPE_FORMULAS) @Nullable
        Boolean escapeFormulas,

        @Parameter(description = "In CSV, write times in the dimension's zone, with their offset, and not in UTC")
        @Nullable
        Boolean localTimes) {}
