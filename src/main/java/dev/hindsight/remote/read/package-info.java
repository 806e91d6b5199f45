/** Reads a source's database: one session, and the SQL that differs between products. */
@NullMarked
package dev.hindsight.remote.read;

import org.jspecify.annotations.NullMarked;
