/** What the journal says of one member, read through the ledger as observations in order. */
@NullMarked
package dev.hindsight.history.evidence;

import org.jspecify.annotations.NullMarked;
