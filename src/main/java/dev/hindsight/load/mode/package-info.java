/** One object for each mode of loading. Each stages, plans and guards a batch in its own way. */
@NullMarked
package dev.hindsight.load.mode;

import org.jspecify.annotations.NullMarked;
