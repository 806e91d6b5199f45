/** Reading a dimension: as of a time, as of a revision, filtered, paged or streamed. */
@NullMarked
package dev.hindsight.query;

import org.jspecify.annotations.NullMarked;
