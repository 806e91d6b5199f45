/** What all measures share: the service, the hand-written SQL, the generated data and the results. */
@NullMarked
package dev.hindsight.benchmark.harness;

import org.jspecify.annotations.NullMarked;
