/** What differs between two revisions or two times. */
@NullMarked
package dev.hindsight.query.change;

import org.jspecify.annotations.NullMarked;
