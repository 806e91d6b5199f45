/** What a scenario is made of: a definition, and the steps that a user takes. */
@NullMarked
package dev.hindsight.random.scenario;

import org.jspecify.annotations.NullMarked;
