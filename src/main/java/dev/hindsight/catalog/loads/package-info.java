/** The catalog's records of loads: their rows, their failures, the rows that they rejected, and the ledger read from them. */
@NullMarked
package dev.hindsight.catalog.loads;

import org.jspecify.annotations.NullMarked;
