/** What a run needs of the place that holds a target's table, whatever its kind. */
@NullMarked
package dev.hindsight.delivery.destination;

import org.jspecify.annotations.NullMarked;
