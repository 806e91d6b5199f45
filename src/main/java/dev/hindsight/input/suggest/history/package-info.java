/** Recognising a sample as a history table, with its key, its bookkeeping and the parameters of its import. */
@NullMarked
package dev.hindsight.input.suggest.history;

import org.jspecify.annotations.NullMarked;
