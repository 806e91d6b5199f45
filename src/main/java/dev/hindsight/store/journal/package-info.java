/** The journal, the stored form of its statements, and the fingerprints of full loads. */
@NullMarked
package dev.hindsight.store.journal;

import org.jspecify.annotations.NullMarked;
