/**
 * Keeps one column of each of a target's fact tables at the key that a lookup gives. No fact is read into the service:
 * the target's database joins the facts with the target's own table, in the transaction that has just written that.
 * That table knows no merges, so the service sends the groups of the few members for which they matter.
 */
@NullMarked
package dev.hindsight.delivery.facts;

import org.jspecify.annotations.NullMarked;
