package dev.hindsight.source;

import dev.hindsight.input.RowSpec;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.Excerpt;
import io.swagger.v3.oas.annotations.Parameter;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import tools.jackson.databind.node.ObjectNode;

/** How one run differs from what its source says. */
@ParameterObject
record RunOptions(
        @Parameter(description = "The query's `:businessDate`, and the load's `effectiveAt`") @Nullable
        String businessDate,

        @Parameter(description = "In place of the source's own")
        LoadOptions.@Nullable Duplicates duplicates,

        @Parameter(description = "In place of the source's own")
        RowSpec.@Nullable UnknownFields unknown,

        @Parameter(description = "In place of the source's own")
        LoadOptions.@Nullable Missing missing,

        @Parameter(description = "Accept a batch that lacks many of the living members") @Nullable
        Boolean allowMassDelete,

        @Parameter(description = "Accept times more than 24 hours ahead") @Nullable
        Boolean allowFuture,

        @Parameter(description = "Report what the run would do, store nothing and set no flag") @Nullable
        Boolean dryRun,

        @Parameter(description = "Free text, such as a job's run id") @Nullable
        String label) {

    static final RunOptions NONE = new RunOptions(null, null, null, null, null, null, null, null);

    boolean isDryRun() {
        return Boolean.TRUE.equals(dryRun);
    }

    /** Null if nothing gives the run a date, so that its load holds from the moment at which it is read. */
    @Nullable
    LocalDate date(Source source, LocalDate today) {
        if (businessDate != null) {
            return given(businessDate);
        }
        Integer offset = source.definition().businessDateOffset();
        if (offset != null) {
            return today.plusDays(offset);
        }
        return source.readsByDate() ? today : null;
    }

    LoadOptions forLoad(SourceDefinition source, @Nullable LocalDate date) {
        ObjectNode options = LoadOptions.given(source).setAll(LoadOptions.given(this));
        return LoadOptions.in(options.put("effectiveAt", date == null ? null : date.toString()));
    }

    private static LocalDate given(String text) {
        try {
            LocalDate date = LocalDate.parse(text);
            if (date.getYear() >= 1 && date.getYear() <= 9999) {
                return date;
            }
        } catch (DateTimeParseException malformed) {
            // Refused below.
        }
        throw ErrorCode.INVALID_PARAMETER.problem(
                "businessDate is " + Excerpt.quoted(text) + ", and must be a date such as 2024-03-01.");
    }
}
