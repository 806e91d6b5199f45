/** Reads version rows and retired keys as they stood at a revision. */
@NullMarked
package dev.hindsight.store.revision;

import org.jspecify.annotations.NullMarked;
