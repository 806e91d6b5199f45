/** Definitions, values, keys, time and problems. Records and functions: no Spring, no SQL, no clock. */
@NullMarked
package dev.hindsight.model;

import org.jspecify.annotations.NullMarked;
