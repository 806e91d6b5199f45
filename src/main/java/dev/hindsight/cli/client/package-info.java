/** Requests to the service, and the files that go with them. */
@NullMarked
package dev.hindsight.cli.client;

import org.jspecify.annotations.NullMarked;
