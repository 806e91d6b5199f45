/** One run of a source: its open connection, and the way of its rows into a load. */
@NullMarked
package dev.hindsight.source.read;

import org.jspecify.annotations.NullMarked;
