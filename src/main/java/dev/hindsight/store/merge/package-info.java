/**
 * A dimension's merges: the rows that loads said, and each merged member's survivor at every revision. Their two tables are
 * in the catalog's schema. Chains and groups would cross a cluster's shards, so they stay on its coordinator.
 */
@NullMarked
package dev.hindsight.store.merge;

import org.jspecify.annotations.NullMarked;
