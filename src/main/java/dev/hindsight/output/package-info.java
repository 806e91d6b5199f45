/** The forms in which users see versions: JSON, and flat rows for CSV and SQL. */
@NullMarked
package dev.hindsight.output;

import org.jspecify.annotations.NullMarked;
