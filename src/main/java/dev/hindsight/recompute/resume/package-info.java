/** The shortcut that carries members on from their last versions when a load comes after all others of its feed. */
@NullMarked
package dev.hindsight.recompute.resume;

import org.jspecify.annotations.NullMarked;
