/** Each dimension's own tables, and the means to write SQL for them. All such SQL is here or in a package below. */
@NullMarked
package dev.hindsight.store;

import org.jspecify.annotations.NullMarked;
