/** Reads and counts the rows of a merge load. */
@NullMarked
package dev.hindsight.load.merge;

import org.jspecify.annotations.NullMarked;
