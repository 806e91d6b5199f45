/** Tells what failed, went stale or is behind, in the API and in the metrics. */
@NullMarked
package dev.hindsight.status;

import org.jspecify.annotations.NullMarked;
