package dev.hindsight.query.version;

import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.list.FlatRows;
import io.swagger.v3.oas.annotations.Parameter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

/** Which rows, and which columns of CSV, a list of versions has. */
@ParameterObject
record Selection(
        @Parameter(description = Criteria.FILTER) @Nullable List<String> filter,

        @Parameter(description = Criteria.SEARCH) @Nullable String search,

        @Parameter(description = "The columns of a CSV answer, joined by commas. All by default.") @Nullable
        String select) {

    Criteria criteria() {
        return new Criteria(filter, search);
    }

    FlatRows flatRows(DimensionAtRevision reading) {
        var all = new FlatRows(reading);
        return select == null ? all : all.only("select", List.of(select.split(",", -1)));
    }
}
