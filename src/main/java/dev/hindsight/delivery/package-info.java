/**
 * Keeps each target equal to one of its dimension's SQL relations. This package decides when a target runs and from
 * which bookmark, {@code rows} says what it should hold, {@code jdbc} writes that into a database, and {@code facts}
 * mends the user's tables there. Another kind of destination has the methods of {@code JdbcDestinations} and {@code
 * JdbcDestination}. {@code TargetCatalog} and {@code TargetRunner} are their only callers.
 */
@NullMarked
package dev.hindsight.delivery;

import org.jspecify.annotations.NullMarked;
