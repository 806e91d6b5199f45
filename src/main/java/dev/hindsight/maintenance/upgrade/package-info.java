/** Brings dimensions that earlier releases stored to today's format, at start-up. */
@NullMarked
package dev.hindsight.maintenance.upgrade;

import org.jspecify.annotations.NullMarked;
