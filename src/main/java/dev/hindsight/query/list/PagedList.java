package dev.hindsight.query.list;

import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.output.TableColumn;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A list of one revision, which can be paged through or streamed whole. */
public interface PagedList<E, T> {

    /** Some entries, and where the list goes on, which is null at its end. */
    record Slice<E>(List<E> entries, @Nullable ByteWriter next) {

        /** A slice of what a query found, which may be one entry more than the limit. */
        public static <E> Slice<E> of(List<E> found, int limit, Function<E, ByteWriter> position) {
            return found.size() > limit
                    ? new Slice<>(found.subList(0, limit), position.apply(found.get(limit - 1)))
                    : new Slice<>(found, null);
        }

        /** A slice of a list that is in memory whole. */
        public static <E> Slice<E> of(List<E> all, @Nullable ByteReader position, int limit) {
            int from = position == null ? 0 : (int) Math.min(position.varint(), all.size());
            int to = Math.min(from + limit, all.size());
            return new Slice<>(all.subList(from, to), to < all.size() ? new ByteWriter().varint(to) : null);
        }
    }

    /** Reads on from an earlier slice's {@code next}, or from the start if that is null. */
    Slice<E> slice(@Nullable ByteReader position, int limit);

    /** Whether a copy of an earlier revision has other columns than this list. Only the change feed says. */
    default Optional<Boolean> definitionChanged() {
        return Optional.empty();
    }

    /** The heap that a slice takes while it is read, beside its entries. */
    default long ownWeight() {
        return 0;
    }

    T json(E entry);

    /** The list as a table, which CSV, Parquet and Excel share. */
    List<TableColumn> columns();

    List<@Nullable Object> row(E entry);
}
