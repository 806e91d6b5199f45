/** Checking and repairing stored versions, erasing members, and bringing tables up to date at start-up. */
@NullMarked
package dev.hindsight.maintenance;

import org.jspecify.annotations.NullMarked;
