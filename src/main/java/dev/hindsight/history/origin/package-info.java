/** Which load, and which feed, is behind each version. */
@NullMarked
package dev.hindsight.history.origin;

import org.jspecify.annotations.NullMarked;
