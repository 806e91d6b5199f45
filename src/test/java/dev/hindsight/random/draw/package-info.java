/** Draws scenarios from a seed, and shrinks one that fails. */
@NullMarked
package dev.hindsight.random.draw;

import org.jspecify.annotations.NullMarked;
