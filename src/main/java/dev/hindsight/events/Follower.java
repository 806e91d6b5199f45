package dev.hindsight.events;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.input.ReadOptions;
import dev.hindsight.input.debezium.SourceTable;
import dev.hindsight.model.Feed;
import java.util.Collections;

/** A feed whose {@code loadDefaults} name the tables whose change events it takes. */
record Follower(Dimension dimension, Feed feed, ReadOptions defaults) {

    boolean follows(SourceTable table) {
        return !Collections.disjoint(defaults.table(), table.names());
    }
}
