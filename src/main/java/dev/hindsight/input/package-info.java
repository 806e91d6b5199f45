/** Bytes to typed rows, streamed, with one reader for each format. */
@NullMarked
package dev.hindsight.input;

import org.jspecify.annotations.NullMarked;
