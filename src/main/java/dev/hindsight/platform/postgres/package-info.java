/** The PostgreSQL that the service runs for itself when it is given no database. */
@NullMarked
package dev.hindsight.platform.postgres;

import org.jspecify.annotations.NullMarked;
