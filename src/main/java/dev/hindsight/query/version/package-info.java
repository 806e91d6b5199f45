/** Members and versions, with filters and search. */
@NullMarked
package dev.hindsight.query.version;

import org.jspecify.annotations.NullMarked;
