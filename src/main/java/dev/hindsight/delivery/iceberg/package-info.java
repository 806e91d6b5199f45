/** Targets that are Apache Iceberg tables, in a folder or in a REST catalog. */
@NullMarked
package dev.hindsight.delivery.iceberg;

import org.jspecify.annotations.NullMarked;
