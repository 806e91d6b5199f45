package dev.hindsight.delivery.iceberg;

import dev.hindsight.delivery.rows.Bookmark;
import java.util.function.Predicate;

/**
 * What one run of an Iceberg target goes by.
 *
 * @param identity belongs to this target alone, in any installation
 * @param givesWay whether it fails rather than wait for another run
 * @param mayHoldLostValues whether a table that has this bookmark may have values that are erased or forgotten by now
 */
public record IcebergRun(String identity, boolean givesWay, boolean dryRun, Predicate<Bookmark> mayHoldLostValues) {}
