package dev.hindsight.cdc;

import dev.hindsight.input.debezium.SourceTable;
import dev.hindsight.input.debezium.TableEvents;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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
    static final int MAX_NAMED = 1000;

    private static final Duration LOG_PERIOD = Duration.ofHours(1);
    private static final Pattern CONTROL = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");
    private static final Logger LOG = LoggerFactory.getLogger(SkippedTables.class);

    private final RecentlySkipped stored;
    private final Clock clock;
    private final Set<SourceTable> logged = new HashSet<>();
    private Instant periodEnd = Instant.MIN;

    SkippedTables(RecentlySkipped stored, Clock clock) {
        this.stored = stored;
        this.clock = clock;
    }

    /** Logs and stores the tables that have not been lately, and gives the tables to name in the answer. */
    List<SkippedTable> report(Map<SourceTable, TableEvents> skipped) {
        ToLongFunction<SourceTable> changes =
                table -> Objects.requireNonNull(skipped.get(table)).count();
        List<SourceTable> named = skipped.keySet().stream()
                .sorted(Comparator.comparingLong(changes).reversed().thenComparing(SourceTable::qualifiedName))
                .limit(MAX_NAMED)
                .toList();
        List<SourceTable> news = notLoggedLately(named);
        if (!news.isEmpty()) {
            stored.note(news, clock.instant());
            LOG.warn(
                    "Skipped the change events of tables that no feed follows: {}. If one is a partition of a followed"
                            + " table, set the connector's publish.via.partition.root=true.",
                    CONTROL.matcher(news.stream()
                                    .map(SourceTable::qualifiedName)
                                    .collect(Collectors.joining(", ")))
                            .replaceAll("?"));
        }
        return named.stream()
                .map(table -> new SkippedTable(table.qualifiedName(), changes.applyAsLong(table)))
                .toList();
    }

    private synchronized List<SourceTable> notLoggedLately(List<SourceTable> skipped) {
        Instant now = clock.instant();
        if (now.isAfter(periodEnd)) {
            logged.clear();
            periodEnd = now.plus(LOG_PERIOD);
        }
        List<SourceTable> news = new ArrayList<>();
        for (SourceTable table : skipped) {
            if (logged.size() < MAX_NAMED && logged.add(table)) {
                news.add(table);
            }
        }
        return news;
    }
}
