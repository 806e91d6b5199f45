/** Keeps each merged member's survivor up to date, at a cost that follows the merges that are affected. */
@NullMarked
package dev.hindsight.recompute.merge;

import org.jspecify.annotations.NullMarked;
