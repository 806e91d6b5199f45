/** Which surrogate key each version takes, and where a key leads once its version is gone. */
@NullMarked
package dev.hindsight.history.keys;

import org.jspecify.annotations.NullMarked;
