/** SQL for a dimension's version rows, as they are stored and as users see them. */
@NullMarked
package dev.hindsight.store.version;

import org.jspecify.annotations.NullMarked;
