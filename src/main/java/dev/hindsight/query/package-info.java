/** Reads a dimension at a revision. The packages below answer the requests. */
@NullMarked
package dev.hindsight.query;

import org.jspecify.annotations.NullMarked;
