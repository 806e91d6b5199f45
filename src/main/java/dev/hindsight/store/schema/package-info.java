/** Creates, alters and drops a dimension's tables. */
@NullMarked
package dev.hindsight.store.schema;

import org.jspecify.annotations.NullMarked;
