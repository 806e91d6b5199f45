package dev.hindsight.delivery.facts;

import java.time.Duration;
import java.util.List;

/**
 * What one run did about facts.
 *
 * @param counts for each listing, of the facts that the run looked up
 */
public record FactReport(List<FactCounts> counts, List<String> warnings, Duration time) {

    public static final FactReport NONE = new FactReport(List.of(), List.of(), Duration.ZERO);
}
