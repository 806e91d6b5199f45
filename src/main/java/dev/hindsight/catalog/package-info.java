/** Dimensions and their revisions as JPA entities, and the turns that a dimension's writers take. */
@NullMarked
package dev.hindsight.catalog;

import org.jspecify.annotations.NullMarked;
