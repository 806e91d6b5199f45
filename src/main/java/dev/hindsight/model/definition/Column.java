package dev.hindsight.model.definition;

import dev.hindsight.model.value.ColumnType;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One column of a dimension.
 *
 * @param id never reused and unchanged by a rename; stored values go by it
 * @param formerTypes the narrower types that it had, oldest first; rows written then still hold their values as those
 * @param scdType null for the dimension's
 * @param nullable whether null is one of the values of this part of the key
 * @param feeds the names of those that may say it, in order of precedence; empty for all or, if it is followed, for none
 * @param from null unless it follows a parent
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
        @Nullable From from,
        List<String> aliases,
        @Nullable String description,
        @Nullable String renamedFrom)
        implements Renamable {

    /** The parent's column that a column follows. A rename in the parent changes only the name here. */
    public record From(String reference, int columnId, String column) {}

    public boolean isSaidBy(Feed feed) {
        return feeds.isEmpty() ? from == null : feeds.contains(feed.name());
    }

    public boolean follows(Reference reference) {
        return from != null && from.reference().equals(reference.name());
    }

    /** The id of the parent's column, of a column that is known to be followed. */
    public int sourceId() {
        return Objects.requireNonNull(from).columnId();
    }

    /**
     * This column following a parent's, whose type it takes.
     *
     * @param withRows the column as it is stored, if any rows hold its values
     */
    public Column following(String reference, Column source, @Nullable Column withRows) {
        return new Column(
                id,
                name,
                source.type,
                withRows == null ? List.of() : withRows.formerTypesAs(source.type),
                scdType,
                backfill,
                nullable,
                letterCase,
                feeds,
                new From(reference, source.id, source.name),
                aliases,
                description,
                renamedFrom);
    }

    /** The former types that it has once its type is this one. */
    public List<ColumnType> formerTypesAs(ColumnType next) {
        return next == type
                ? formerTypes
                : Stream.concat(formerTypes.stream(), Stream.of(type)).toList();
    }

    /** This column with the other one's SCD type, backfill, letter case, feeds and parent. */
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
                other.from,
                aliases,
                description,
                renamedFrom);
    }

    /** A value of this column's type or a narrower one, as this column holds it. */
    public Object adopt(Object value, ZoneId zone) {
        return inLetterCase(type.widen(value, zone));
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
