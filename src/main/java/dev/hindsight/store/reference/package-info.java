/** Looks up the parents that references name, at one time and revision. */
@NullMarked
package dev.hindsight.store.reference;

import org.jspecify.annotations.NullMarked;
