/**
 * Random scenarios, played against the real service and against a deliberately naive model. The model keeps every load
 * whole, recomputes everything after every step, and shares no code with the service.
 */
@NullMarked
package dev.hindsight.random;

import org.jspecify.annotations.NullMarked;
