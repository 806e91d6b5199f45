/**
 * Pulls a feed's loads from another database, on request or on a schedule. A {@code RowSelection} chooses the rows: all
 * of them, those with a pending sync flag, or those from a watermark on.
 */
@NullMarked
package dev.hindsight.source;

import org.jspecify.annotations.NullMarked;
