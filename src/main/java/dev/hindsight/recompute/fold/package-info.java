/** Reads members' journals, folds them into versions, and gives the versions their surrogate keys. */
@NullMarked
package dev.hindsight.recompute.fold;

import org.jspecify.annotations.NullMarked;
