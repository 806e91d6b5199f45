/** What the OpenAPI document says beyond the controllers' annotations. */
@NullMarked
package dev.hindsight.platform.web.openapi;

import org.jspecify.annotations.NullMarked;
