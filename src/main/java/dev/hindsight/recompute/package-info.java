/** The one write path: refold chosen members from the journal, and write what differs. */
@NullMarked
package dev.hindsight.recompute;

import org.jspecify.annotations.NullMarked;
