/** The first stage of a load: input rows become statements, sorted by member. */
@NullMarked
package dev.hindsight.load.stage;

import org.jspecify.annotations.NullMarked;
