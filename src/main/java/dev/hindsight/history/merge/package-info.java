/** The rules of merges: where each member's keys lead, and which version a fact finds in a group. No merge changes a version. */
@NullMarked
package dev.hindsight.history.merge;

import org.jspecify.annotations.NullMarked;
