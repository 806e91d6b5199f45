/** Refusals that a caller can act on, and their codes. */
@NullMarked
package dev.hindsight.model.problem;

import org.jspecify.annotations.NullMarked;
