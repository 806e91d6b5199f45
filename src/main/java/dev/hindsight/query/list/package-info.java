/** Answers with a list, as a page of JSON or as a file. */
@NullMarked
package dev.hindsight.query.list;

import org.jspecify.annotations.NullMarked;
