/** Refusals of a batch that is well formed, and more likely broken than true. */
@NullMarked
package dev.hindsight.load.guard;

import org.jspecify.annotations.NullMarked;
