/** What a member's parents show over time, which its followed columns take. */
@NullMarked
package dev.hindsight.history.follow;

import org.jspecify.annotations.NullMarked;
