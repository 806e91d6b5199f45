/** A source's definition, and its row in the catalog. */
@NullMarked
package dev.hindsight.source.declared;

import org.jspecify.annotations.NullMarked;
