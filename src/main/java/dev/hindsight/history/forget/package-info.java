/** Rewrites a member's journal without what held only before the horizon, so that it gives the same history from then on. */
@NullMarked
package dev.hindsight.history.forget;

import org.jspecify.annotations.NullMarked;
