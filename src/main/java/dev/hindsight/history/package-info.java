/** From loads to observations, to a timeline, to versions and their keys. No Spring, no SQL, no clock. */
@NullMarked
package dev.hindsight.history;

import org.jspecify.annotations.NullMarked;
