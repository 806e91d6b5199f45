package dev.hindsight.query.version;

import dev.hindsight.api.UrlValues;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.revision.RowBatch;
import dev.hindsight.store.revision.VersionCursor;
import dev.hindsight.store.revision.VersionsAtRevision;
import io.swagger.v3.oas.annotations.Parameter;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

/** Which versions a list is about. */
@ParameterObject
public record Criteria(
        @Parameter(description = FILTER) @Nullable List<String> filter,
        @Parameter(description = SEARCH) @Nullable String search) {

    static final String FILTER =
            "`column.op.value`, with eq, neq, lt, lte, gt, gte, in.(a,b), like (with *), is.null or is.notnull";
    static final String SEARCH = "A text that any column holds, in any letter case";

    /** Gives up to so many rows after a place. */
    public interface Rows {
        RowBatch after(VersionCursor place, int limit);
    }

    /** The versions that meet a condition too. Members that the filters pin down are found without a scan. */
    public Rows rows(DimensionAtRevision reading, SqlFragment condition, UrlValues urlValues) {
        SqlFragment wanted = condition.and(where(reading, urlValues));
        Optional<SqlFragment> ofMembers = Optional.ofNullable(filter)
                .flatMap(new Filters(reading, urlValues)::members)
                .map(SqlFragment::members)
                .map(wanted::and);
        VersionsAtRevision versions = reading.versions();
        return (after, limit) -> ofMembers
                .map(pinned -> versions.pageOfMember(pinned, after, limit))
                .orElseGet(() -> versions.page(wanted, after, limit));
    }

    SqlFragment where(DimensionAtRevision reading, UrlValues urlValues) {
        SqlFragment filtered = filter == null ? SqlFragment.ALWAYS : new Filters(reading, urlValues).parse(filter);
        return search == null ? filtered : filtered.and(Search.of(search, reading));
    }
}
