/** Erases members, or some of their values, from everything that is stored. */
@NullMarked
package dev.hindsight.maintenance.erase;

import org.jspecify.annotations.NullMarked;
