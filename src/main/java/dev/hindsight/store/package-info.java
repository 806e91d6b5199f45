/** Each dimension's own tables: their schema, their upgrades, and all SQL that reads or writes them. */
@NullMarked
package dev.hindsight.store;

import org.jspecify.annotations.NullMarked;
