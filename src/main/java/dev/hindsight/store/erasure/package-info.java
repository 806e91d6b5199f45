/** Takes members or some of their values out of every table, and keeps them out. */
@NullMarked
package dev.hindsight.store.erasure;

import org.jspecify.annotations.NullMarked;
