package dev.hindsight.cdc;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Names the tables whose changes no feed follows, since a sender such as Debezium Server never shows an answer of 200. */
@Component
class SkippedTables {

    @Schema(description = "A table of the batch that no feed follows")
    record SkippedTable(
            @Schema(description = "As the events name it", example = "shop.public.customer_2024")
            String table,

            long changes) {}

    /** No more tables than this are named in one answer, or in the log within one period. */
    private static final int MAX_NAMED = 1000;

    private static final Duration LOG_PERIOD = Duration.ofHours(1);
    private static final Pattern CONTROL = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");
    private static final Logger LOG = LoggerFactory.getLogger(SkippedTables.class);

    private final Clock clock;
    private final Set<String> logged = new HashSet<>();
    private Instant periodEnd = Instant.MIN;

    SkippedTables(Clock clock) {
        this.clock = clock;
    }

    /** Logs the tables that have not been logged lately, and gives the tables to name in the answer. */
    List<SkippedTable> report(List<SkippedTable> skipped) {
        List<SkippedTable> named = skipped.stream()
                .sorted(Comparator.comparingLong(SkippedTable::changes)
                        .reversed()
                        .thenComparing(SkippedTable::table))
                .limit(MAX_NAMED)
                .toList();
        List<String> news = notLoggedLately(named);
        if (!news.isEmpty()) {
            LOG.warn(
                    "Skipped the change events of tables that no feed follows: {}. If one is a partition of a followed"
                            + " table, set the connector's publish.via.partition.root=true.",
                    String.join(", ", news));
        }
        return named;
    }

    private synchronized List<String> notLoggedLately(List<SkippedTable> skipped) {
        Instant now = clock.instant();
        if (now.isAfter(periodEnd)) {
            logged.clear();
            periodEnd = now.plus(LOG_PERIOD);
        }
        List<String> news = new ArrayList<>();
        for (SkippedTable each : skipped) {
            if (logged.size() < MAX_NAMED && logged.add(each.table())) {
                news.add(CONTROL.matcher(each.table()).replaceAll("?"));
            }
        }
        return news;
    }
}
