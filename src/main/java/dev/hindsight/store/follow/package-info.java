/** Reads parents' versions, finds their children, and keeps what a turn changed that children follow. */
@NullMarked
package dev.hindsight.store.follow;

import org.jspecify.annotations.NullMarked;
