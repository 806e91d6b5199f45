/** What a command shows: lines, failures and progress. */
@NullMarked
package dev.hindsight.cli.terminal;

import org.jspecify.annotations.NullMarked;
