/** Turning one cell into one canonical value. */
@NullMarked
package dev.hindsight.input.value;

import org.jspecify.annotations.NullMarked;
