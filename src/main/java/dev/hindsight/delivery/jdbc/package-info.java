/** Writes a relation's rows into a table of another database, by way of a staging table there. */
@NullMarked
package dev.hindsight.delivery.jdbc;

import org.jspecify.annotations.NullMarked;
