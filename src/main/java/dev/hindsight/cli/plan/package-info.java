/** Definitions in YAML files, and how they differ from the service's. */
@NullMarked
package dev.hindsight.cli.plan;

import org.jspecify.annotations.NullMarked;
