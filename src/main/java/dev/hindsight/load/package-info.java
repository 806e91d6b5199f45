/** The way of a batch into a dimension, and back out of it. */
@NullMarked
package dev.hindsight.load;

import org.jspecify.annotations.NullMarked;
