/** Declaring, redefining and dropping dimensions. */
@NullMarked
package dev.hindsight.definition;

import org.jspecify.annotations.NullMarked;
