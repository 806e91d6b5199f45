/** Brings a parent's changes to its children: which members to recompute, and what their parents show. */
@NullMarked
package dev.hindsight.recompute.follow;

import org.jspecify.annotations.NullMarked;
