/** Reads merges, and the version that a key leads to through them. */
@NullMarked
package dev.hindsight.query.merge;

import org.jspecify.annotations.NullMarked;
