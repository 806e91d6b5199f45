/** Loading files so that a command can be run again. */
@NullMarked
package dev.hindsight.cli.load;

import org.jspecify.annotations.NullMarked;
