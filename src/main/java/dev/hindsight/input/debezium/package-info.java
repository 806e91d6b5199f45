/** Debezium's change events. */
@NullMarked
package dev.hindsight.input.debezium;

import org.jspecify.annotations.NullMarked;
