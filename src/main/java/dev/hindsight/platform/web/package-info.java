/** Strict parameters, problem responses and the OpenAPI document, the same for every endpoint. */
@NullMarked
package dev.hindsight.platform.web;

import org.jspecify.annotations.NullMarked;
