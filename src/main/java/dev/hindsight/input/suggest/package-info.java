/** Proposing a definition for a sample file. */
@NullMarked
package dev.hindsight.input.suggest;

import org.jspecify.annotations.NullMarked;
