/** Typed values, keys and sequences, each with one canonical form. */
@NullMarked
package dev.hindsight.model.value;

import org.jspecify.annotations.NullMarked;
