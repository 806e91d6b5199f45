/** Reads only the rows from a column's highest loaded value on, and misses none that commits late. */
@NullMarked
package dev.hindsight.source.watermark;

import org.jspecify.annotations.NullMarked;
