/** A real database, a running service and an HTTP client, for any test that needs them. */
@NullMarked
package dev.hindsight.testing;

import org.jspecify.annotations.NullMarked;
