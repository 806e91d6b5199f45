/** Other people's databases: connections to them, and what differs between their dialects. */
@NullMarked
package dev.hindsight.remote;

import org.jspecify.annotations.NullMarked;
