/** The bytes of an upload, and what the readers of several formats share. */
@NullMarked
package dev.hindsight.input.file;

import org.jspecify.annotations.NullMarked;
