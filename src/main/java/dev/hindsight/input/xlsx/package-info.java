/** Excel workbooks. */
@NullMarked
package dev.hindsight.input.xlsx;

import org.jspecify.annotations.NullMarked;
