/** JSON and JSON Lines. */
@NullMarked
package dev.hindsight.input.json;

import org.jspecify.annotations.NullMarked;
