/** Takes a scenario's steps on the real service, and compares its answers with the model's. */
@NullMarked
package dev.hindsight.random.play;

import org.jspecify.annotations.NullMarked;
