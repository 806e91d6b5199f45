/** What every stage of one load works from. */
@NullMarked
package dev.hindsight.load.turn;

import org.jspecify.annotations.NullMarked;
