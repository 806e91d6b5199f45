/** What a dimension is: its columns, feeds and settings, and how its key is encoded. */
@NullMarked
package dev.hindsight.model.definition;

import org.jspecify.annotations.NullMarked;
