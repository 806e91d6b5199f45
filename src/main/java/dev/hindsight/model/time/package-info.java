/** Times as users give them, and as a dimension's grain cuts them down. */
@NullMarked
package dev.hindsight.model.time;

import org.jspecify.annotations.NullMarked;
