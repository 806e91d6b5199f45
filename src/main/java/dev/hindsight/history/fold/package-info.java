/** From one member's observations to its timeline, and from that to its versions. */
@NullMarked
package dev.hindsight.history.fold;

import org.jspecify.annotations.NullMarked;
