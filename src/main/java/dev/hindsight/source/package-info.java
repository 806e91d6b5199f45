/** Pulling a dimension's loads from another database: on request or on a schedule, whole or by sync flag. */
@NullMarked
package dev.hindsight.source;

import org.jspecify.annotations.NullMarked;
