/** The rule by which a member is carried on from its last versions, without its journal. */
@NullMarked
package dev.hindsight.history.resume;

import org.jspecify.annotations.NullMarked;
