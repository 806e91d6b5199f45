/** Connects to the databases of sources and targets, and words their failures without secrets. */
@NullMarked
package dev.hindsight.remote;

import org.jspecify.annotations.NullMarked;
