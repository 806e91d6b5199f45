package dev.hindsight.source.read;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.loads.Idempotency;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.source.declared.Source;
import dev.hindsight.source.declared.SourceDefinition;
import dev.hindsight.source.declared.Watermark;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * One run of a source, as it was asked for.
 *
 * @param today in the dimension's zone, or the day on which a missed run was due
 * @param idempotencyKey makes a repeat of the run harmless. Every run has one, since its load is found by it too.
 */
public record Run(
        Dimension dimension,
        Feed feed,
        Source source,
        RunOptions options,
        LocalDate today,
        String caller,
        String idempotencyKey) {

    public boolean isDryRun() {
        return Boolean.TRUE.equals(options.dryRun());
    }

    /**
     * The date that the run is for. Empty if nothing gives it one, so that its load holds from the moment at which it
     * is read.
     */
    public Optional<LocalDate> businessDate() {
        if (options.businessDate() != null) {
            return Optional.of(parseDate(options.businessDate()));
        }
        Integer offset = source.definition().businessDateOffset();
        if (offset != null) {
            return Optional.of(today.plusDays(offset));
        }
        return source.readsByDate() ? Optional.of(today) : Optional.empty();
    }

    /**
     * Whether the source's watermark is the rows' own time. The load then holds from when it is read, whatever the
     * business date.
     */
    public boolean readsThePresent() {
        Watermark watermark = source.definition().watermark();
        return watermark != null && !pullsMerges() && dimension.definition().isTimeOfRows(watermark.column(), feed);
    }

    /**
     * Whether the run only asks what has changed, and so needs no load if nothing has. Any other load says something
     * even with no rows, or stands for its date.
     */
    public boolean isPoll() {
        SourceDefinition definition = source.definition();
        return definition.watermark() != null
                || definition.syncFlag() != null
                || (definition.mode() == LoadMode.INCREMENTAL && businessDate().isEmpty())
                || (pullsMerges() && !source.readsByDate());
    }

    public boolean pullsMerges() {
        return source.definition().pullsMerges();
    }

    /** The revision before which a reload has set the source's loads aside. None does so with merges. */
    public long lastReload(Ledger ledger) {
        return pullsMerges() ? 0 : ledger.lastReload(feed.id());
    }

    public LoadOptions loadOptions() {
        ObjectNode fields = LoadOptions.given(source.definition()).setAll(LoadOptions.given(options));
        businessDate().ifPresent(date -> fields.put("effectiveAt", readsThePresent() ? "now" : date.toString()));
        return LoadOptions.in(fields.put("feed", feed.name()));
    }

    /**
     * The run's key and its request. The request names the feed by its id, which a rename keeps, and leaves out the
     * first feed.
     */
    public Idempotency idempotency() {
        ObjectNode request = LoadOptions.given(options);
        if (!source.isOfFirstFeed()) {
            request.put("feedId", feed.id());
        }
        return new Idempotency(idempotencyKey, request.toString());
    }

    private static LocalDate parseDate(String text) {
        try {
            LocalDate date = LocalDate.parse(text);
            if (date.getYear() >= 1 && date.getYear() <= 9999) {
                return date;
            }
        } catch (DateTimeParseException malformed) {
            // Refused below.
        }
        throw ErrorCode.INVALID_PARAMETER.problem(
                "businessDate is " + Excerpt.quoted(text) + ", and must be a date such as 2024-03-01.");
    }
}
