/** What only an import has: the fields and the surrogate keys of a history table. */
@NullMarked
package dev.hindsight.load.imports;

import org.jspecify.annotations.NullMarked;
