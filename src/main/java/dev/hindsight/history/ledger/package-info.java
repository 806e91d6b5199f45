/** Which of a dimension's loads count, and in what order they stand. */
@NullMarked
package dev.hindsight.history.ledger;

import org.jspecify.annotations.NullMarked;
