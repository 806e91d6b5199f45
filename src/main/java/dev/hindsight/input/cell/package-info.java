/** Rows as a format gives them, before any types. */
@NullMarked
package dev.hindsight.input.cell;

import org.jspecify.annotations.NullMarked;
