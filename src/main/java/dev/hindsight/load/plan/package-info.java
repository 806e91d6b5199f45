/** The second stage of a load: which members must be recomputed, and whether a guard refuses the batch. */
@NullMarked
package dev.hindsight.load.plan;

import org.jspecify.annotations.NullMarked;
