/** What a caller wants from a batch, how the batch is to be read, and which field holds which value. */
@NullMarked
package dev.hindsight.input.spec;

import org.jspecify.annotations.NullMarked;
