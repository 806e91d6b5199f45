/** Keeping a table in another database equal to one of a dimension's SQL relations. */
@NullMarked
package dev.hindsight.delivery;

import org.jspecify.annotations.NullMarked;
