/** A lookup's facts in a temporary table, and their join with the versions. */
@NullMarked
package dev.hindsight.store.facts;

import org.jspecify.annotations.NullMarked;
