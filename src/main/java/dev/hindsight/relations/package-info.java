/** The typed views and functions that schema {@code dimensions} has for each dimension. */
@NullMarked
package dev.hindsight.relations;

import org.jspecify.annotations.NullMarked;
