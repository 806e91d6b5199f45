/** A load's parameters: as a request gives them, and as the typed settings that its stages take. */
@NullMarked
package dev.hindsight.load.options;

import org.jspecify.annotations.NullMarked;
