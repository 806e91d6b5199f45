package dev.hindsight.cdc;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.cdc.SkippedTables.SkippedTable;
import dev.hindsight.input.debezium.SourceTable;
import dev.hindsight.input.debezium.TableEvents;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.load.options.LoadDefaults;
import dev.hindsight.load.report.LoadReport;
import dev.hindsight.model.problem.Problem;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.stereotype.Service;

/** Loads a batch of change events into each feed that follows one of its tables. */
@Service
record EventRouter(FollowingDimensions dimensions, FollowerLoads loads, SkippedTables skippedTables) {

    @Schema(description = "What became of a batch of change events")
    record RoutedEvents(
            @Schema(description = "One for each feed that follows a table of the batch")
            List<LoadReport> loads,

            @Schema(description = "How many changes were to tables that no feed follows")
            long skipped,

            @Schema(description = "Those tables, up to 1,000, with the most changes first")
            List<SkippedTable> skippedTables) {}

    /**
     * A feed that refuses the batch does not keep it from the others.
     *
     * @throws Problem the first refusal, so that the sender keeps the batch and sends it again
     */
    RoutedEvents route(Upload batch, String loadedBy) {
        Map<SourceTable, TableEvents> tables = batch.eventsByTable();
        List<Follower> followers = followersOf(tables.keySet());
        Map<SourceTable, TableEvents> skipped = new HashMap<>(tables);
        skipped.keySet().removeIf(table -> followers.stream().anyMatch(follower -> follower.follows(table)));
        List<SkippedTable> named = skippedTables.report(skipped);
        List<LoadReport> reports = new ArrayList<>();
        Problem firstRefusal = null;
        for (Follower follower : followers) {
            try {
                reports.add(loads.loadOnce(follower, batch, follower.hashOfShare(tables), loadedBy));
            } catch (Problem refusal) {
                firstRefusal = firstRefusal != null ? firstRefusal : naming(follower, refusal);
            }
        }
        if (firstRefusal != null) {
            throw firstRefusal;
        }
        return new RoutedEvents(
                reports, skipped.values().stream().mapToLong(TableEvents::count).sum(), named);
    }

    private List<Follower> followersOf(Set<SourceTable> tables) {
        Set<String> names =
                tables.stream().flatMap(table -> table.names().stream()).collect(Collectors.toSet());
        List<Follower> followers = new ArrayList<>();
        for (Dimension dimension : dimensions.findByTableNames(names.toArray(String[]::new))) {
            dimension.definition().feeds().forEach(feed -> {
                ReadOptions defaults =
                        LoadDefaults.of(dimension.definition(), feed).read();
                if (defaults.table().stream().anyMatch(names::contains)) {
                    followers.add(new Follower(dimension, feed, defaults));
                }
            });
        }
        return followers;
    }

    private static Problem naming(Follower follower, Problem refusal) {
        return new Problem(
                refusal.code(),
                ("Dimension %s, feed %s: %s At this address, load parameters go in the feed's loadDefaults."
                                + " Once that is mended, send the batch again. No feed loads the same events twice.")
                        .formatted(follower.dimension().name(), follower.feed().name(), refusal.detail()),
                refusal.errors());
    }
}
