/**
 * Bytes to typed rows, streamed, with one reader for each format.
 *
 * <p>A caller says what it wants with a {@link dev.hindsight.input.spec.RowSpec}, and a
 * {@link dev.hindsight.input.rows.RowSource} hands it {@link dev.hindsight.input.rows.InputRow}s. On the way:
 *
 * <ol>
 *   <li>{@code upload} keeps the file on disk, and chooses the reader for its format.
 *   <li>That reader, such as {@code csv} or {@code xlsx}, gives records of untyped cells.
 *   <li>{@code rows} matches each record's fields to those that the caller wants.
 *   <li>{@code value} makes a canonical value of each cell, in the way that its column writes dates and numbers.
 * </ol>
 */
@NullMarked
package dev.hindsight.input;

import org.jspecify.annotations.NullMarked;
