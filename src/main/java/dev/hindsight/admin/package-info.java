/** Declaring, redefining, checking and dropping dimensions, and erasing members. */
@NullMarked
package dev.hindsight.admin;

import org.jspecify.annotations.NullMarked;
