/** The rows of a sample file by field: each field's type and name, and which rows share its values. */
@NullMarked
package dev.hindsight.input.suggest.sample;

import org.jspecify.annotations.NullMarked;
