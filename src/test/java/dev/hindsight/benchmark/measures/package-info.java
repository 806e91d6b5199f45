/** One class for each measure that {@code scripts/benchmark} can be asked for. */
@NullMarked
package dev.hindsight.benchmark.measures;

import org.jspecify.annotations.NullMarked;
