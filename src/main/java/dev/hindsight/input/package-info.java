/**
 * Bytes to typed rows, streamed, with one reader for each format.
 *
 * <p>{@link dev.hindsight.input.Uploads} spools a file. Its format's {@code Records} gives rows of untyped
 * {@code Cells}; a {@code Binding} matches their fields to a {@link dev.hindsight.input.Shape}; and a
 * {@code ValueReader} for each slot makes canonical values, following its column's {@code Convention}.
 */
@NullMarked
package dev.hindsight.input;

import org.jspecify.annotations.NullMarked;
