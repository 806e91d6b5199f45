/** One address for the change events of many tables, which hands each to the feeds that follow its table. */
@NullMarked
package dev.hindsight.cdc;

import org.jspecify.annotations.NullMarked;
