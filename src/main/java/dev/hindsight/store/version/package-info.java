/** Version rows, their overwrites, their past and their retired keys: written, and read at any revision. */
@NullMarked
package dev.hindsight.store.version;

import org.jspecify.annotations.NullMarked;
