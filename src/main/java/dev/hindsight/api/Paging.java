package dev.hindsight.api;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import io.swagger.v3.oas.annotations.Parameter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.data.domain.Limit;

@ParameterObject
public record Paging(
        @Parameter(description = LIMIT) @Nullable Integer limit,
        @Parameter(description = CURSOR) @Nullable String cursor) {

    public static final String LIMIT = "Items on a page: 100 by default, at most 10,000";
    public static final String CURSOR = "The last page's `next`, sent with the same other parameters";

    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 10_000;

    /** About the most heap that one {@link RowError} takes. */
    public static final long ERROR_BYTES = 1000;

    private static final long PAGE_BYTES = 4 << 20;

    /**
     * A list that is read a few items at a time.
     *
     * @param weight about how much heap an item takes
     */
    public record Items<E>(
            Reader<E> reader, Function<E, ByteWriter> position, ToLongFunction<E> weight, int itemsAtOnce) {

        private static final int ITEMS_AT_ONCE = 101;

        /** A named item, such as a definition, may be a megabyte long. */
        private static final int NAMED_ITEMS_AT_ONCE = 16;

        public Items(Reader<E> reader, Function<E, ByteWriter> position, ToLongFunction<E> weight) {
            this(reader, position, weight, ITEMS_AT_ONCE);
        }

        /**
         * A list in the order of its items' names. The reader takes the last name, which is empty at the start, and a
         * limit.
         */
        public static <E> Items<E> byName(
                BiFunction<String, Limit, List<E>> reader, Function<E, String> name, ToLongFunction<E> weight) {
            return new Items<>(
                    (position, limit) -> reader.apply(position == null ? "" : position.sizedText(), Limit.of(limit)),
                    item -> new ByteWriter().sized(name.apply(item).getBytes(StandardCharsets.UTF_8)),
                    weight,
                    NAMED_ITEMS_AT_ONCE);
        }
    }

    public interface Reader<E> {
        /** Up to so many items after a position, or from the start if that is null. None means that the list has ended. */
        List<E> after(@Nullable ByteReader position, int limit);
    }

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

    /** A page of a list that has no revisions. It is shorter than asked for if its items are large. */
    public <E, T> Page<T> page(String list, Items<E> items, Function<List<E>, List<T>> show) {
        List<E> shown = new ArrayList<>();
        long room = PAGE_BYTES;
        for (ByteReader after = position(list);
                ;
                after = new ByteReader(
                        items.position().apply(shown.get(shown.size() - 1)).drain())) {
            List<E> found = items.reader().after(after, Math.min(size() + 1 - shown.size(), items.itemsAtOnce()));
            if (found.isEmpty()) {
                return new Page<>(null, null, show.apply(shown));
            }
            for (E item : found) {
                if (shown.size() == size() || room <= 0) {
                    return new Page<>(
                            null,
                            Cursors.seal(list, items.position().apply(shown.get(shown.size() - 1))),
                            show.apply(shown));
                }
                shown.add(item);
                room -= items.weight().applyAsLong(item);
            }
        }
    }
}
