package dev.hindsight.api;

import dev.hindsight.model.ByteReader;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.ErrorCode;
import io.swagger.v3.oas.annotations.Parameter;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

@ParameterObject
public record Paging(
        @Parameter(description = LIMIT) @Nullable Integer limit,
        @Parameter(description = CURSOR) @Nullable String cursor) {

    public static final String LIMIT = "Items on a page: 100 by default, at most 10,000";
    public static final String CURSOR = "The last page's `next`, sent with the same other parameters";

    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 10_000;

    public int size() {
        if (limit != null && (limit < 1 || limit > MAX_LIMIT)) {
            throw ErrorCode.INVALID_PARAMETER.problem("limit is " + limit + ". Give 1 to " + MAX_LIMIT
                    + ", and follow the cursor for more, or ask for text/csv or application/x-ndjson.");
        }
        return Objects.requireNonNullElse(limit, DEFAULT_LIMIT);
    }

    /** Where the last page of this list ended, or null for the first page. */
    public @Nullable ByteReader position(String list) {
        return cursor == null ? null : Cursors.open(list, cursor);
    }

    /**
     * A page of a list that has no revisions.
     *
     * @param found up to one more than the page's size
     */
    public <E, T> Page<T> page(
            String list, List<E> found, Function<E, ByteWriter> position, Function<List<E>, List<T>> show) {
        List<E> shown = found.subList(0, Math.min(found.size(), size()));
        String next = found.size() > size() ? Cursors.seal(list, position.apply(shown.get(size() - 1))) : null;
        return new Page<>(null, next, show.apply(shown));
    }
}
