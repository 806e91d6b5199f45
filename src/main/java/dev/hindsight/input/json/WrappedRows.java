package dev.hindsight.input.json;

import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.file.MeteredStream;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonToken;

/**
 * An array of objects inside a JSON document, which {@code rowsAt} could name.
 *
 * @param fields the names in its first object
 * @param count how many objects it has, as far as the search went
 */
public record WrappedRows(String path, List<String> fields, long count) {

    /** The search serves a refusal, which has to be quick. */
    private static final long SEARCHED_BYTES = 32 << 20;

    private static final int SEARCHED_FIELDS = 1000;

    /** Finds the best wanted array in the body's first document: by merit, then by length, and then the first. */
    public static Optional<WrappedRows> bestIn(
            FileContent content, Predicate<WrappedRows> wanted, ToIntFunction<WrappedRows> merit) {
        if (content.media().kind() != FileMedia.Kind.JSON) {
            return Optional.empty();
        }
        var search = new Search(wanted, Comparator.comparingInt(merit).thenComparingLong(WrappedRows::count));
        var top = new MeteredStream(content.bytes(), SEARCHED_BYTES, () -> Refusals.bodyTooLarge(content.limits()));
        try (var tokens = new JsonTokens(content, top)) {
            if (tokens.next() == JsonToken.START_OBJECT) {
                for (String path = tokens.nextArray(); path != null; path = tokens.nextArray()) {
                    search.read(path, tokens);
                }
            }
        } catch (JacksonException | Problem e) {
            // The search ends with what it has. Reading the rows reports any real fault.
        }
        return Optional.ofNullable(search.best);
    }

    private static final class Search {

        private final Predicate<WrappedRows> wanted;
        private final Comparator<WrappedRows> order;
        private @Nullable WrappedRows best;

        Search(Predicate<WrappedRows> wanted, Comparator<WrappedRows> order) {
            this.wanted = wanted;
            this.order = order;
        }

        /** Reads the array that was just opened. It counts even if the search ends inside it. */
        void read(String path, JsonTokens tokens) {
            int inItem = tokens.depth() + 1;
            var fields = new ArrayList<String>();
            long objects = 0;
            JsonToken first = tokens.next();
            try {
                for (JsonToken token = first; tokens.depth() >= inItem - 1; token = tokens.next()) {
                    if (tokens.depth() == inItem && token == JsonToken.START_OBJECT) {
                        objects++;
                    } else if (tokens.depth() == inItem
                            && token == JsonToken.PROPERTY_NAME
                            && objects == 1
                            && fields.size() < SEARCHED_FIELDS) {
                        fields.add(Excerpt.of(tokens.parser().currentName()));
                    }
                }
            } finally {
                var rows = new WrappedRows(path, fields, objects);
                boolean ofObjects = first == JsonToken.START_OBJECT || first == JsonToken.END_ARRAY;
                if (ofObjects && (best == null || order.compare(rows, best) > 0) && wanted.test(rows)) {
                    best = rows;
                }
            }
        }
    }
}
