/** The work list: which members to recompute, why, and what a load says of each. */
@NullMarked
package dev.hindsight.recompute.work;

import org.jspecify.annotations.NullMarked;
