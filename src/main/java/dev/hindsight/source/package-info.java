/** Pulling a feed's loads from another database: on request or on a schedule, whole, by sync flag or by watermark. */
@NullMarked
package dev.hindsight.source;

import org.jspecify.annotations.NullMarked;
