/** Receiving a file, and choosing the reader for its format. */
@NullMarked
package dev.hindsight.input.upload;

import org.jspecify.annotations.NullMarked;
