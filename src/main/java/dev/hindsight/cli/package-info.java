/** The command line. It is a client of the HTTP API, and uses nothing else of the service. */
@NullMarked
package dev.hindsight.cli;

import org.jspecify.annotations.NullMarked;
