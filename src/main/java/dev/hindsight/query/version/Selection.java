package dev.hindsight.query.version;

import dev.hindsight.api.UrlValues;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.list.FlatRows;
import dev.hindsight.store.SqlFragment;
import io.swagger.v3.oas.annotations.Parameter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

/** Which rows, and which columns of CSV, a list of versions has. */
@ParameterObject
record Selection(
        @Parameter(
                description =
                        "`column.op.value`, with eq, neq, lt, lte, gt, gte, in.(a,b), like (with *), is.null or is.notnull")
        @Nullable
        List<String> filter,

        @Parameter(description = "A text that any column holds, in any letter case") @Nullable
        String search,

        @Parameter(description = "The columns of a CSV answer, joined by commas. All by default.") @Nullable
        String select) {

    SqlFragment where(DimensionAtRevision reading, UrlValues urlValues) {
        SqlFragment filtered = filter == null ? SqlFragment.ALWAYS : new Filters(reading, urlValues).parse(filter);
        return search == null ? filtered : filtered.and(Search.of(search, reading));
    }

    /** The members that the filters pin down, if they do. Call this only once {@link #where} has accepted the filters. */
    Optional<Set<MemberKey>> members(DimensionAtRevision reading, UrlValues urlValues) {
        return filter == null ? Optional.empty() : new Filters(reading, urlValues).members(filter);
    }

    FlatRows flatRows(DimensionAtRevision reading) {
        var all = new FlatRows(reading);
        return select == null ? all : all.only("select", List.of(select.split(",", -1)));
    }
}
