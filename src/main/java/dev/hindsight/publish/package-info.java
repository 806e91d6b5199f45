/** The forms in which users see versions: JSON, flat rows, and the typed SQL relations. */
@NullMarked
package dev.hindsight.publish;

import org.jspecify.annotations.NullMarked;
