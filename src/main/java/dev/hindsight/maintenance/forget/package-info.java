/** Moves a dimension's horizon. */
@NullMarked
package dev.hindsight.maintenance.forget;

import org.jspecify.annotations.NullMarked;
