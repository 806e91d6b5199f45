/** The rows and columns that a target should hold at a revision, whatever kind of destination it has. */
@NullMarked
package dev.hindsight.delivery.rows;

import org.jspecify.annotations.NullMarked;
