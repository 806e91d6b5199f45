/** What the endpoints share: pages, cursors, formats of answers, and values in URLs. */
@NullMarked
package dev.hindsight.api;

import org.jspecify.annotations.NullMarked;
