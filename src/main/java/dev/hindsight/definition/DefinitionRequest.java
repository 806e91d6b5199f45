package dev.hindsight.definition;

import static java.util.Objects.requireNonNullElse;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.definition.FeedOverrides;
import dev.hindsight.model.definition.Guards;
import dev.hindsight.model.definition.HistoryRules;
import dev.hindsight.model.definition.InputMapping;
import dev.hindsight.model.definition.Presentation;
import dev.hindsight.model.definition.Retention;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.definition.StaleAfter;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.time.Grain;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.platform.StrictJson;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A definition as a request gives it. It becomes a {@link Definition} once it has its defaults and its ids. */
final class DefinitionRequest {

    private static final String END_OF_TIME = "9999-12-31";
    private static final BigDecimal MAX_DELETE_PERCENT = BigDecimal.valueOf(25);
    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);
    private static final int PERCENT_DIGITS = 6;
    private static final int MAX_FEEDS = 1000;

    private final String name;
    private final DefinitionJson json;
    private final List<FeedJson> feeds;
    private final List<ReferenceJson> references;
    private final ParentDefinitions definitions;

    DefinitionRequest(String name, ObjectNode tree, int maxColumns, ParentDefinitions definitions) {
        this.name = name;
        this.definitions = definitions;
        tree.remove(DefinitionJson.ANSWER_ONLY);
        // The one setting for which null is a value of its own.
        if (!tree.has("endOfTime")) {
            tree.put("endOfTime", END_OF_TIME);
        }
        json = StrictJson.bind(tree, "", DefinitionJson.class);
        feeds = json.feeds() == null || json.feeds().isEmpty() ? List.of(FeedJson.MAIN) : json.feeds();
        references = requireNonNullElse(json.references(), List.of());
        if (json.columns().size() > maxColumns) {
            throw StrictJson.fault(
                    "columns",
                    "has %d entries, and the limit is %d (hindsight.limits.columns)"
                            .formatted(json.columns().size(), maxColumns));
        }
        if (feeds.size() > MAX_FEEDS) {
            throw StrictJson.fault("feeds", "has %d entries, and the limit is %d".formatted(feeds.size(), MAX_FEEDS));
        }
    }

    String name() {
        return name;
    }

    /** The other dimensions that it refers to. */
    Set<String> parents() {
        return references.stream()
                .map(ReferenceJson::dimension)
                .filter(other -> !other.equals(name))
                .collect(Collectors.toSet());
    }

    Definition forNewDimension() {
        return definition(new Renames<>(List.of(), 0), List.of(), feeds(new Renames<>(List.of(), 0)));
    }

    /** The definition that would replace the dimension's. Columns and feeds that stay keep their ids. */
    Definition replacingThatOf(Dimension dimension) {
        Definition stored = dimension.definition();
        return definition(
                new Renames<>(stored.columns(), dimension.lastColumnId()),
                dimension.isPopulated() ? stored.columns() : List.of(),
                feeds(new Renames<>(stored.feeds(), dimension.lastFeedId())));
    }

    /** @param withRows the stored columns, if any rows hold their values */
    private Definition definition(Renames<Column> renames, List<Column> withRows, List<Feed> feeds) {
        var referenceRules = new ReferenceRules(name, references, definitions);
        List<Column> columns = following(columns(renames, withRows), withRows, referenceRules);
        var definition = new Definition(
                json.key(),
                columns,
                referenceRules.among(columns),
                feeds,
                new HistoryRules(
                        requireNonNullElse(scdType("scdType", json.scdType()), ScdType.TYPE_2),
                        requireNonNullElse(json.grain(), Grain.MICROSECOND),
                        timeZone(),
                        requireNonNullElse(json.onDelete(), HistoryRules.OnDelete.CLOSE),
                        json.firstVersionFrom(),
                        retention(json.retention())),
                new InputMapping(
                        json.effectiveColumn(),
                        orEmpty(json.sequenceColumn()),
                        json.deletedColumn(),
                        orEmpty(json.deletedValues()),
                        orEmpty(json.skippedValues()),
                        orEmpty(json.ignoredColumns()),
                        requireNonNullElse(json.loadDefaults(), Map.of())),
                new Guards(
                        requireNonNullElse(json.repeatedSnapshot(), Guards.RepeatedSnapshot.REPLACE),
                        requireNonNullElse(percent("maxDeletePercent", json.maxDeletePercent()), MAX_DELETE_PERCENT),
                        requireNonNullElse(percent("maxUpdatePercent", json.maxUpdatePercent()), HUNDRED),
                        staleAfter("staleAfter", json.staleAfter())),
                new Presentation(
                        json.endOfTime(),
                        requireNonNullElse(json.validTo(), Presentation.ValidTo.EXCLUSIVE),
                        requireNonNullElse(json.systemColumns(), Map.of()),
                        json.description()));
        DefinitionRules.check(definition);
        referenceRules.check(definition);
        return definition;
    }

    private List<Column> following(List<Column> own, List<Column> withRows, ReferenceRules rules) {
        List<Column> columns = new ArrayList<>();
        for (Column column : own) {
            ColumnJson given = json.columns().get(columns.size());
            columns.add(
                    given.from() == null
                            ? column
                            : rules.follow(
                                    "columns[" + columns.size() + "]",
                                    given,
                                    column,
                                    own,
                                    withRows.stream()
                                            .filter(stored -> stored.id() == column.id())
                                            .findFirst()
                                            .orElse(null)));
        }
        return columns;
    }

    private List<Column> columns(Renames<Column> renames, List<Column> withRows) {
        var identities = renames.identify(json.columns().stream()
                .map(column -> new Renames.Name(column.name(), column.renamedFrom()))
                .toList());
        List<Column> columns = new ArrayList<>();
        for (ColumnJson column : json.columns()) {
            String scdTypeField = "columns[" + columns.size() + "].scdType";
            ScdType scdType = scdType(scdTypeField, column.scdType());
            if (scdType == ScdType.TYPE_4) {
                throw StrictJson.fault(
                        scdTypeField, "is 4, which is for a whole dimension only. Give the column 2, or no type");
            }
            if (column.feeds() != null && column.feeds().isEmpty()) {
                throw StrictJson.fault(
                        "columns[" + columns.size() + "].feeds",
                        "is empty. List the feeds that may say the column, or leave it out");
            }
            Renames.Identity<Column> identity = identities.get(columns.size());
            Column stored = identity.stored();
            ColumnType type = requireNonNullElse(column.type(), ColumnType.TEXT);
            columns.add(new Column(
                    identity.id(),
                    column.name(),
                    type,
                    stored != null && withRows.contains(stored) ? stored.formerTypesAs(type) : List.of(),
                    scdType,
                    column.backfill(),
                    column.nullable(),
                    column.letterCase(),
                    orEmpty(column.feeds()),
                    null,
                    orEmpty(column.aliases()),
                    column.description(),
                    identity.renamedFrom()));
        }
        return columns;
    }

    private List<Feed> feeds(Renames<Feed> renames) {
        var identities = renames.identify(feeds.stream()
                .map(feed -> new Renames.Name(feed.name(), feed.renamedFrom()))
                .toList());
        return IntStream.range(0, feeds.size())
                .mapToObj(index -> feed(feeds.get(index), "feeds[" + index + "].", identities.get(index)))
                .toList();
    }

    private static Feed feed(FeedJson feed, String path, Renames.Identity<Feed> identity) {
        var overrides = new FeedOverrides(
                feed.effectiveColumn(),
                feed.sequenceColumn(),
                feed.deletedColumn(),
                feed.deletedValues(),
                feed.skippedValues(),
                feed.ignoredColumns(),
                feed.loadDefaults(),
                feed.repeatedSnapshot(),
                percent(path + "maxDeletePercent", feed.maxDeletePercent()),
                percent(path + "maxUpdatePercent", feed.maxUpdatePercent()),
                staleAfter(path + "staleAfter", feed.staleAfter()));
        return new Feed(identity.id(), feed.name(), feed.enriches(), feed.until(), overrides, identity.renamedFrom());
    }

    private ZoneId timeZone() {
        String zone = requireNonNullElse(json.timeZone(), "UTC");
        try {
            return ZoneId.of(zone);
        } catch (DateTimeException unknown) {
            throw StrictJson.fault(
                    "timeZone",
                    "is " + Excerpt.quoted(zone)
                            + ", and must be a zone such as Europe/Oslo or UTC, or an offset such as +02:00");
        }
    }

    private static @Nullable Retention retention(@Nullable String period) {
        return period == null
                ? null
                : Retention.parse(period)
                        .orElseThrow(() -> StrictJson.fault(
                                "retention",
                                "is %s, and must be an ISO period of years, months, weeks or days, such as P7Y or P90D, from one day to %d years"
                                        .formatted(Excerpt.quoted(period), Retention.MAX_YEARS)));
    }

    private static @Nullable StaleAfter staleAfter(String field, @Nullable String duration) {
        return duration == null
                ? null
                : StaleAfter.parse(duration)
                        .orElseThrow(() -> StrictJson.fault(
                                field,
                                "is %s, and must be an ISO duration above zero, in days, hours, minutes or seconds, such as PT36H or P32D"
                                        .formatted(Excerpt.quoted(duration))));
    }

    private static @Nullable ScdType scdType(String field, @Nullable Integer number) {
        return number == null
                ? null
                : ScdType.of(number)
                        .orElseThrow(
                                () -> StrictJson.fault(field, "is " + number + ", and must be 0, 1, 2, 3, 4 or 6"));
    }

    /** Checks a percentage and gives it in one spelling, so that 25.0 is the same definition as 25. */
    private static @Nullable BigDecimal percent(String field, @Nullable BigDecimal given) {
        if (given == null) {
            return null;
        }
        BigDecimal percent = given.stripTrailingZeros();
        if (percent.scale() > PERCENT_DIGITS || percent.signum() < 0 || percent.compareTo(HUNDRED) > 0) {
            throw StrictJson.fault(
                    field, "is " + Excerpt.of(given.toString()) + ", and must be a number from 0 to 100");
        }
        return new BigDecimal(percent.toPlainString());
    }

    private static List<String> orEmpty(@Nullable List<String> list) {
        return requireNonNullElse(list, List.of());
    }
}
