/** Telling a record by a hash before it is parsed, for the shortcut in {@code load.skip}. */
@NullMarked
package dev.hindsight.input.raw;

import org.jspecify.annotations.NullMarked;
