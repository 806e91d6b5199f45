/** Limits on how slowly request bodies may arrive, so that slow senders cannot hold every thread. */
@NullMarked
package dev.hindsight.platform.web.pacing;

import org.jspecify.annotations.NullMarked;
