/** What the readers of all formats share. */
@NullMarked
package dev.hindsight.input.file;

import org.jspecify.annotations.NullMarked;
