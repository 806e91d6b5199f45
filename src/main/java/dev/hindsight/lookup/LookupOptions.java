package dev.hindsight.lookup;

import dev.hindsight.api.UrlValues;
import dev.hindsight.model.Column;
import dev.hindsight.model.Definition;
import dev.hindsight.model.SurrogateKey;
import dev.hindsight.output.CsvOutput;
import io.swagger.v3.oas.annotations.Parameter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

@ParameterObject
record LookupOptions(
        @Parameter(description = "The field that holds each fact's time, if not `_as_of`") @Nullable
        String asOfColumn,

        @Parameter(description = "One time, or `now`, for all facts") @Nullable
        String asOf,

        @Parameter(description = "What a miss gives: null by default, -1 for `unknown`, an inferred member for `infer`")
        @Nullable
        OnMissing onMissing,

        @Parameter(description = "Columns to add to each answer, joined by commas") @Nullable
        String include,

        @Parameter(description = CsvOutput.ESCAPE_FORMULAS) @Nullable
        Boolean escapeFormulas) {

    enum OnMissing {
        NULL,
        UNKNOWN,
        INFER
    }

    List<Column> included(Definition definition) {
        return include == null ? List.of() : UrlValues.attributes("include", List.of(include), definition);
    }

    @Nullable
    Long keyOfMiss() {
        return onMissing == null || onMissing == OnMissing.NULL ? null : SurrogateKey.UNKNOWN.value();
    }
}
