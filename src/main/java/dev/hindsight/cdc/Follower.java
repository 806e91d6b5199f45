package dev.hindsight.cdc;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.input.debezium.SourceTable;
import dev.hindsight.input.debezium.TableEvents;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Feed;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;

/** A feed whose {@code loadDefaults} name the tables whose change events it takes. */
record Follower(Dimension dimension, Feed feed, ReadOptions defaults) {

    boolean follows(SourceTable table) {
        return !Collections.disjoint(defaults.table(), table.names());
    }

    /**
     * A hash of this feed's events in a batch, which does not change when the batch is mended for another feed's sake.
     * The feed's columns are hashed too, so that a batch can be sent again to fill a new column.
     */
    String hashOfShare(Map<SourceTable, TableEvents> batch) {
        List<String> events = batch.entrySet().stream()
                .filter(table -> follows(table.getKey()))
                .map(table -> table.getValue().hash())
                .sorted()
                .toList();
        List<Integer> columns = dimension.definition().attributesOf(feed).stream()
                .map(Column::id)
                .sorted()
                .toList();
        return DigestUtils.sha256Hex(feed.id() + " " + columns + " " + events);
    }
}
