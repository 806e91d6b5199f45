package dev.hindsight.model.definition;

import dev.hindsight.model.value.ColumnType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One column of a dimension.
 *
 * @param id never reused and unchanged by a rename; stored values go by it
 * @param formerTypes the narrower types that it had, oldest first; rows written then still hold their values as those
 * @param scdType null for the dimension's
 * @param nullable whether null is one of the values of this part of the key
 * @param feeds the names of those that may say it, in order of precedence; empty for all
 * @param renamedFrom the last rename, remembered so that leaving it in a definition does not repeat it
 */
public record Column(
        int id,
        String name,
        ColumnType type,
        List<ColumnType> formerTypes,
        @Nullable ScdType scdType,
        boolean backfill,
        boolean nullable,
        @Nullable LetterCase letterCase,
        List<String> feeds,
        List<String> aliases,
        @Nullable String description,
        @Nullable String renamedFrom)
        implements Renamable {

    public boolean isSaidBy(Feed feed) {
        return feeds.isEmpty() || feeds.contains(feed.name());
    }

    /** This column with the other one's SCD type, backfill, letter case and feeds. */
    public Column trackedAs(Column other) {
        return new Column(
                id,
                name,
                type,
                formerTypes,
                other.scdType,
                other.backfill,
                nullable,
                other.letterCase,
                other.feeds,
                aliases,
                description,
                renamedFrom);
    }

    public Object inLetterCase(Object value) {
        return letterCase != null && value instanceof String text ? letterCase.apply(text) : value;
    }

    /** The columns' ids by their {@linkplain FieldNames#normalize normalised} names and aliases. */
    public static Map<String, Integer> idsByFieldName(List<Column> columns) {
        Map<String, Integer> ids = new HashMap<>();
        for (Column column : columns) {
            Stream.concat(Stream.of(column.name()), column.aliases().stream())
                    .forEach(name -> ids.put(FieldNames.normalize(name), column.id()));
        }
        return ids;
    }
}
