/** The shortcut that reads one member's version in a single statement. */
@NullMarked
package dev.hindsight.query.onemember;

import org.jspecify.annotations.NullMarked;
