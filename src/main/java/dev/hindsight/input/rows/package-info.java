/** Rows whose cells have their types, and the batches that give them. */
@NullMarked
package dev.hindsight.input.rows;

import org.jspecify.annotations.NullMarked;
