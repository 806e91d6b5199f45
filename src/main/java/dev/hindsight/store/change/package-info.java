/** Reads the version rows that a recomputation starts from, and writes those that it changes. */
@NullMarked
package dev.hindsight.store.change;

import org.jspecify.annotations.NullMarked;
