/** Checks and repairs stored versions, and erases members. */
@NullMarked
package dev.hindsight.maintenance;

import org.jspecify.annotations.NullMarked;
