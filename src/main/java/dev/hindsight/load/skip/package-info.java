/** A shortcut: a full load passes over the rows that an earlier one had. {@link dev.hindsight.load.skip.Skipping} is its door. */
@NullMarked
package dev.hindsight.load.skip;

import org.jspecify.annotations.NullMarked;
