/** API keys, their roles, and what holds when no key is set. */
@NullMarked
package dev.hindsight.platform.security;

import org.jspecify.annotations.NullMarked;
