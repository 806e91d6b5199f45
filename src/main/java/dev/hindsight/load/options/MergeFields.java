package dev.hindsight.load.options;

import dev.hindsight.api.UrlValues;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.definition.FeedOverrides;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.definition.InputMapping;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.problem.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The fields of a merge load. Its batch is read like an incremental load of a dimension whose key is the merged member, and whose
 * attributes are the key of the member that it is merged into. So every format, and every rule for bad rows, holds for it too.
 */
public final class MergeFields {

    private MergeFields() {}

    /** The feed without its settings, which describe other files. A source's merges have that source's feed. */
    static Feed bare(Feed feed) {
        var noDefaults = new FeedOverrides(null, null, null, null, null, null, Map.of(), null, null, null, null);
        return new Feed(feed.id(), feed.name(), /* enriches= */ false, null, noDefaults, null);
    }

    /**
     * The definition by which the batch is read.
     *
     * @param lastColumnId that the dimension has used, so that no attribute here is taken for one of its columns
     */
    public static Definition definition(Definition dimension, int lastColumnId, LoadSettings settings) {
        LoadOptions options = settings.options();
        List<Column> key = dimension.keyColumns();
        List<String> keyNames = options.keyColumns() == null
                ? dimension.key()
                : UrlValues.fieldsFor("keyColumns", options.keyColumns(), key);
        List<String> intoNames = options.intoColumns() == null
                ? prefixed(FieldNames.INTO, dimension)
                : UrlValues.fieldsFor("intoColumns", options.intoColumns(), key);
        if (Stream.concat(keyNames.stream(), intoNames.stream())
                        .map(FieldNames::normalize)
                        .distinct()
                        .count()
                < 2L * key.size()) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "keyColumns and intoColumns name one field twice. The member and the one that it is merged into each need fields of their own.");
        }
        List<Column> columns = new ArrayList<>();
        for (int part = 0; part < key.size(); part++) {
            columns.add(like(
                    key.get(part),
                    key.get(part).id(),
                    keyNames.get(part),
                    options.keyColumns() == null ? key.get(part).aliases() : List.of()));
        }
        for (int part = 0; part < key.size(); part++) {
            columns.add(like(key.get(part), lastColumnId + 1 + part, intoNames.get(part), List.of()));
        }
        // An export of merges has these too, and loads as it is.
        List<String> ignored = Stream.concat(
                        prefixed(FieldNames.SURVIVOR, dimension).stream(), Stream.of(FieldNames.LOAD_ID))
                .toList();
        var input = new InputMapping(options.fromColumn(), List.of(), null, List.of(), List.of(), ignored, Map.of());
        return new Definition(
                keyNames,
                columns,
                List.of(),
                List.of(settings.feed()),
                dimension.rules(),
                input,
                dimension.guards(),
                dimension.presentation());
    }

    /** That definition with the other member as its key. */
    public static Definition keyedByInto(Definition merges) {
        return new Definition(
                merges.attributes().stream().map(Column::name).toList(),
                merges.columns(),
                List.of(),
                merges.feeds(),
                merges.rules(),
                merges.input(),
                merges.guards(),
                merges.presentation());
    }

    private static List<String> prefixed(String prefix, Definition dimension) {
        return dimension.key().stream().map(name -> prefix + name).toList();
    }

    /** A merge counts at once, as a Type 1 value does, so it cannot be loaded ahead of its time either. */
    private static Column like(Column key, int id, String name, List<String> aliases) {
        return new Column(
                id,
                name,
                key.type(),
                List.of(),
                ScdType.TYPE_1,
                /* backfill= */ false,
                key.nullable(),
                key.letterCase(),
                List.of(),
                null,
                aliases,
                null,
                null);
    }
}
