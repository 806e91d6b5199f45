/** The naive model, which says what the service must answer after each step. */
@NullMarked
package dev.hindsight.random.model;

import org.jspecify.annotations.NullMarked;
