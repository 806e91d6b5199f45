/** From one typed row to what it says of its member. */
@NullMarked
package dev.hindsight.load.row;

import org.jspecify.annotations.NullMarked;
