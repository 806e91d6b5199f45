/** Sorting and joining records by member, however many there are, in bounded memory. */
@NullMarked
package dev.hindsight.platform.sort;

import org.jspecify.annotations.NullMarked;
