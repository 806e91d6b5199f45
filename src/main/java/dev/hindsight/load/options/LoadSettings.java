package dev.hindsight.load.options;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNullElse;

import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.loads.Idempotency;
import dev.hindsight.input.rows.RowSource;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.definition.Presentation;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.time.When;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * How a batch is to be taken: a request's options over its feed's defaults, checked and typed.
 *
 * @param options what these settings were made from
 */
public record LoadSettings(
        Feed feed,
        LoadMode mode,
        Author author,
        LoadTime time,
        RowSpec.UnknownFields unknown,
        LoadOptions.Missing missing,
        LoadOptions.Nulls nulls,
        int maxRejects,
        Ends ends,
        Set<Waiver> waivers,
        @Nullable String label,
        LoadOptions options) {

    /** Who wrote the batch. */
    public enum Author {
        SOURCE,
        /** An export's versions are in order already, and a Type 1 column shows the same sequence in all of them. */
        OWN_EXPORT
    }

    /** How rows' ends are read. */
    public record Ends(Reading reading, Optional<LocalDate> openEnd, LoadOptions.Overlaps overlaps) {

        public enum Reading {
            INCLUSIVE,
            EXCLUSIVE,
            /** Exclusive, unless the batch looks inclusive, which refuses it. */
            PRESUMED_EXCLUSIVE
        }
    }

    public enum Waiver {
        MASS_DELETE,
        MASS_UPDATE,
        FUTURE
    }

    private static final int MAX_LABEL = 1000;
    private static final int MAX_REJECTS = 100_000;

    private static final Set<LoadMode> MODES_WITH_ENDS = Set.of(LoadMode.INCREMENTAL, LoadMode.RELOAD, LoadMode.IMPORT);
    private static final Set<LoadMode> IMPORT = Set.of(LoadMode.IMPORT);

    /** The options that only some modes take. */
    private static final Map<String, Set<LoadMode>> MODES_OF_OPTION = Map.of(
            "nulls",
            EnumSet.complementOf(EnumSet.of(LoadMode.FULL, LoadMode.MERGE)),
            "fromColumn",
            Set.of(LoadMode.IMPORT, LoadMode.MERGE),
            "keyColumns",
            Set.of(LoadMode.MERGE),
            "intoColumns",
            Set.of(LoadMode.MERGE),
            "toColumn",
            IMPORT,
            "surrogateKeyColumn",
            IMPORT,
            "toInclusive",
            MODES_WITH_ENDS,
            "openEnd",
            MODES_WITH_ENDS,
            "overlaps",
            MODES_WITH_ENDS);

    private static final ObjectNode DEFAULTS = LoadOptions.given(LoadOptions.in(Map.ofEntries(
            entry("mode", LoadMode.INCREMENTAL),
            entry("feed", Feed.MAIN),
            entry("duplicates", LoadOptions.Duplicates.REFUSE),
            entry("unknown", RowSpec.UnknownFields.REFUSE),
            entry("missing", LoadOptions.Missing.REFUSE),
            entry("nulls", LoadOptions.Nulls.OVERWRITE),
            entry("maxRejects", 0),
            entry("overlaps", LoadOptions.Overlaps.REFUSE),
            entry("allowMassDelete", false),
            entry("allowMassUpdate", false),
            entry("allowFuture", false),
            entry("dryRun", false))));

    /** Refuses options that no batch could make right. */
    public static LoadSettings of(LoadOptions given, Definition definition, UrlValues urlValues) {
        return of(given, Author.SOURCE, definition, urlValues);
    }

    /** The feed's defaults hold for its source alone. */
    public static LoadSettings of(LoadOptions given, Author author, Definition definition, UrlValues urlValues) {
        LoadMode mode = requireNonNullElse(given.mode(), LoadMode.INCREMENTAL);
        Feed feed = mode != LoadMode.MERGE
                ? definition.requireFeed(given.feed())
                : MergeFields.bare(given.feed() == null ? Feed.NONE : definition.requireFeed(given.feed()));
        LoadOptions options = withDefaults(
                given, mode, (author == Author.SOURCE ? LoadDefaults.of(definition, feed) : LoadDefaults.NONE).load());
        checkValues(options);
        Set<Waiver> waivers = EnumSet.noneOf(Waiver.class);
        waive(waivers, Waiver.MASS_DELETE, options.allowMassDelete());
        waive(waivers, Waiver.MASS_UPDATE, options.allowMassUpdate());
        waive(waivers, Waiver.FUTURE, options.allowFuture());
        var settings = new LoadSettings(
                feed,
                mode,
                author,
                time(options.effectiveAt(), definition, urlValues),
                requireNonNullElse(options.unknown(), RowSpec.UnknownFields.REFUSE),
                requireNonNullElse(options.missing(), LoadOptions.Missing.REFUSE),
                requireNonNullElse(options.nulls(), LoadOptions.Nulls.OVERWRITE),
                requireNonNullElse(options.maxRejects(), 0),
                new Ends(
                        reading(options.toInclusive(), mode, definition),
                        Optional.ofNullable(options.openEnd()).map(LoadSettings::openEnd),
                        requireNonNullElse(options.overlaps(), LoadOptions.Overlaps.REFUSE)),
                waivers,
                options.label(),
                options);
        // A merge's fields are checked before its batch is received.
        settings.definitionOfRows(definition, 0);
        return settings;
    }

    /** The definition by which the batch's rows are read, which is the dimension's unless they are merges. */
    public Definition definitionOfRows(Definition dimension, int lastColumnId) {
        return mode == LoadMode.MERGE ? MergeFields.definition(dimension, lastColumnId, this) : dimension;
    }

    /** These settings with the feed as it is in the load's turn, since the definition may have changed while it waited. */
    public LoadSettings under(Definition definition) {
        if (mode == LoadMode.MERGE) {
            return this;
        }
        Feed current = definition
                .feed(feed.id())
                .orElseThrow(() ->
                        ErrorCode.INVALID_PARAMETER.problem("The feed " + feed.name() + " has just been removed."));
        return new LoadSettings(
                current, mode, author, time, unknown, missing, nulls, maxRejects, ends, waivers, label, options);
    }

    public boolean waives(Waiver guard) {
        return waivers.contains(guard);
    }

    /** Change events of one member and time are a series, not a conflict. */
    public LoadOptions.Duplicates duplicatesFor(RowSource source) {
        return requireNonNullElse(
                options.duplicates(), source.ordered() ? LoadOptions.Duplicates.LAST : LoadOptions.Duplicates.REFUSE);
    }

    /** When the load holds, given the moment of its turn. */
    public Instant timeAt(Instant turn, TimeScale scale) {
        return time instanceof LoadTime.Given given ? timeOf(given.when(), turn, scale) : turn;
    }

    /** When a row holds. In an import, a bare date is always the start of its day. */
    public Instant timeOf(When when, Instant turn, TimeScale scale) {
        return mode == LoadMode.IMPORT ? scale.startOf(when) : scale.ofObservation(when, turn);
    }

    /** Two uploads that ask for the same load get equal results, whether or not they spell the defaults out. */
    public Idempotency idempotency(String key, Upload upload) {
        ObjectNode request = LoadOptions.given(options)
                .put("duplicates", duplicatesFor(upload).name());
        request.properties().removeIf(option -> option.getValue().equals(DEFAULTS.get(option.getKey())));
        return new Idempotency(key, request.put("body", upload.digest()).toString());
    }

    static void checkValues(LoadOptions options) {
        String label = options.label();
        if (label != null && (label.length() > MAX_LABEL || label.indexOf(0) >= 0)) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "label may have up to " + MAX_LABEL + " characters, and no NUL character.");
        }
        Integer maxRejects = options.maxRejects();
        if (maxRejects != null && (maxRejects < 0 || maxRejects > MAX_REJECTS)) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "maxRejects is " + maxRejects + ". Give 0 to " + MAX_REJECTS + ".");
        }
        if (options.openEnd() != null) {
            openEnd(options.openEnd());
        }
    }

    /** A request's option that its mode does not take is refused. Such a default is left out. */
    private static LoadOptions withDefaults(LoadOptions given, LoadMode mode, LoadOptions defaults) {
        ObjectNode own = LoadOptions.given(given);
        ObjectNode options = LoadOptions.given(defaults);
        MODES_OF_OPTION.forEach((option, modes) -> {
            if (!modes.contains(mode) && own.has(option)) {
                throw ErrorCode.INVALID_PARAMETER.problem("%s is not for mode=%s. Leave it out, or send mode=%s."
                        .formatted(
                                option,
                                Spelling.of(mode),
                                modes.stream().sorted().map(Spelling::of).collect(Collectors.joining(" or "))));
            } else if (!modes.contains(mode)) {
                options.remove(option);
            }
        });
        return options.isEmpty() ? given : LoadOptions.in(options.setAll(own));
    }

    private static LoadTime time(@Nullable String effectiveAt, Definition definition, UrlValues urlValues) {
        if (effectiveAt == null) {
            return new LoadTime.Unstated();
        }
        return UrlValues.isNow(effectiveAt)
                ? new LoadTime.Now()
                : new LoadTime.Given(urlValues.when("effectiveAt", effectiveAt, definition));
    }

    private static Ends.Reading reading(@Nullable Boolean toInclusive, LoadMode mode, Definition definition) {
        if (toInclusive != null) {
            return toInclusive ? Ends.Reading.INCLUSIVE : Ends.Reading.EXCLUSIVE;
        }
        return mode == LoadMode.IMPORT && definition.presentation().validTo() == Presentation.ValidTo.INCLUSIVE
                ? Ends.Reading.INCLUSIVE
                : Ends.Reading.PRESUMED_EXCLUSIVE;
    }

    private static LocalDate openEnd(String text) {
        try {
            return LocalDate.parse(text);
        } catch (DateTimeParseException malformed) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "openEnd is " + Excerpt.quoted(text) + ". Give a date such as 2050-12-31.");
        }
    }

    private static void waive(Set<Waiver> waivers, Waiver guard, @Nullable Boolean allowed) {
        if (Boolean.TRUE.equals(allowed)) {
            waivers.add(guard);
        }
    }
}
