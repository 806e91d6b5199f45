/** Writes new journal entries and changed versions, and shares the connection between those writes and the fold's reads. */
@NullMarked
package dev.hindsight.recompute.write;

import org.jspecify.annotations.NullMarked;
