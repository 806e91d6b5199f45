/** The one write path. Members go from the work list, through the fold, to the writer, each in a package below. */
@NullMarked
package dev.hindsight.recompute;

import org.jspecify.annotations.NullMarked;
