/** What each load said of a member, and which load is behind each change. */
@NullMarked
package dev.hindsight.query.audit;

import org.jspecify.annotations.NullMarked;
