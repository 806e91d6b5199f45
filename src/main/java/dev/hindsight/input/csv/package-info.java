/** CSV and TSV. */
@NullMarked
package dev.hindsight.input.csv;

import org.jspecify.annotations.NullMarked;
