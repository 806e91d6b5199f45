/** Checks and repairs stored versions. */
@NullMarked
package dev.hindsight.maintenance;

import org.jspecify.annotations.NullMarked;
