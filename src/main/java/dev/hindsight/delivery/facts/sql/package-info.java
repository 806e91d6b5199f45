/** What the statements on facts need of a target's database: its catalog, its dialect, and scratch tables in it. */
@NullMarked
package dev.hindsight.delivery.facts.sql;

import org.jspecify.annotations.NullMarked;
