/** What a full load's rows say, and their comparison with the full load before. */
@NullMarked
package dev.hindsight.load.full;

import org.jspecify.annotations.NullMarked;
