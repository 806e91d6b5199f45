/** Matching a record's fields to those that a caller wants, and giving them their types. */
@NullMarked
package dev.hindsight.input.rows;

import org.jspecify.annotations.NullMarked;
