/** Times the built jar against hand-written SQL on the same PostgreSQL. Run by {@code scripts/benchmark}, not as a test. */
@NullMarked
package dev.hindsight.benchmark;

import org.jspecify.annotations.NullMarked;
