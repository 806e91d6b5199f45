/** Finds the members that have something to forget, and takes forgotten values out of old revisions. */
@NullMarked
package dev.hindsight.store.forget;

import org.jspecify.annotations.NullMarked;
