/** Reads only the rows whose sync flag is pending, and sets their flags once the load has committed. */
@NullMarked
package dev.hindsight.source.flag;

import org.jspecify.annotations.NullMarked;
