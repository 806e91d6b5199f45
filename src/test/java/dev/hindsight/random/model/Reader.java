package dev.hindsight.random.model;

import dev.hindsight.random.model.Load.Fate;
import dev.hindsight.random.model.Load.Said;
import dev.hindsight.random.scenario.Batch;
import dev.hindsight.random.scenario.Batch.Mode;
import dev.hindsight.random.scenario.Calendar;
import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Feed;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.Row;
import dev.hindsight.random.scenario.Row.Flaw;
import dev.hindsight.random.scenario.Values;
import dev.hindsight.testing.Api;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one batch. */
final class Reader {
    private static final LocalDate EARLIEST_START = LocalDate.of(1900, 1, 1);

    private final Batch batch;
    private final Definition definition;
    private final Calendar calendar;
    private final Feed feed;
    private final Ends ends;
    private final Set<ErasedValue> erasedValues;
    private final Set<Integer> rejected = new TreeSet<>();
    private final Set<Integer> rejectedMembers = new HashSet<>();
    /** By member. One that cannot be read, or is missing, is empty. */
    private final Map<Integer, List<Optional<Instant>>> rejectedStarts = new HashMap<>();

    private final Set<Integer> leftDeleted = new HashSet<>();
    private final List<Instant> blankKeyStarts = new ArrayList<>();
    private final Set<String> faults = new TreeSet<>();
    private final List<Said> said = new ArrayList<>();
    private final List<Load.ImportedKey> importedKeys = new ArrayList<>();
    private int suppressed;
    private int evidenceOfInclusive;

    Reader(Batch batch, Definition definition, Set<ErasedValue> erasedValues) {
        this.erasedValues = erasedValues;
        this.batch = batch;
        this.definition = definition;
        calendar = definition.calendar();
        feed = definition.feed(batch.feed());
        ends = new Ends(batch, definition);
    }

    Reading read(Set<Integer> erased, Keys keys) {
        List<Span> spans = readRows(erased);
        spans.stream()
                .collect(Collectors.groupingBy(Span::member))
                .values()
                .forEach(own -> settle(own, own.stream().anyMatch(row -> hasKeyConflict(row, spans, keys))));

        Set<String> refusals = new TreeSet<>(rejected.size() > batch.maxRejects() ? faults : Set.of());
        if (unknownKeys()
                .anyMatch(key -> keys.isAnothers(key, Keys.NOBODY)
                        || spans.stream().anyMatch(row -> key.equals(row.surrogateKey())))) {
            refusals.add("key-conflict");
        }
        if (evidenceOfInclusive > 0) {
            refusals.add("ambiguous-end");
        }
        boolean full = batch.mode() == Mode.FULL;
        boolean hasValues = soundRows().anyMatch(row -> !row.deleted());
        if (full && hasValues && !batch.has("missing") && fields().anyMatch(this::isMissing)) {
            refusals.add("missing-column");
        }
        Load load = new Load(
                batch.mode(),
                feed.id(),
                calendar.ofLoad(batch.effectiveAt(), batch.mode()),
                Fate.ACCEPTED,
                said,
                rejectedMembers,
                full && batch.hasUnreadableKey(),
                importedKeys);
        return new Reading(
                load,
                unknownKeys().toList(),
                leftDeleted,
                suppressed,
                rejected,
                fields().filter(this::isBlank).toList(),
                refusals);
    }

    private Stream<Long> unknownKeys() {
        return batch.rows().stream().filter(Row::isOfAnUnknownMember).map(Row::surrogateKey);
    }

    private List<Span> readRows(Set<Integer> erased) {
        List<Span> spans = new ArrayList<>();
        for (int number = 1; number <= batch.rows().size(); number++) {
            Row row = batch.rows().get(number - 1);
            Span span = span(number, row);
            if (row.isSkipped()
                    || row.isOfAnUnknownMember()
                    || (row.namesItsMember() && erased.contains(row.member()))) {
                suppressed++;
            } else if (!row.namesItsMember()) {
                rejected.add(number);
                faults.add("invalid-value");
                if (row.flaw() == Flaw.BLANK_KEY && row.at() != null) {
                    blankKeyStarts.add(span.start());
                }
            } else if (row.flaw() != Flaw.NONE
                    || (ends.isBeforeItsStart(span) && !lacksStart(span))
                    || correctsNothing(span.said())) {
                reject(span, row.flaw() == Flaw.NONE && row.at() != null, "invalid-value");
            } else {
                spans.add(span);
            }
        }
        return spans;
    }

    private boolean lacksStart(Span row) {
        return batch.mode() == Mode.IMPORT && row.said().ownTime() == null;
    }

    /** In a file with starts, only a member's first row may lack one. */
    private List<Span> withoutUndated(List<Span> own) {
        boolean hadRejects = rejectedMembers.contains(own.get(0).member());
        List<Span> dated = new ArrayList<>(own);
        for (Span row : own.stream().filter(this::lacksStart).toList()) {
            List<Span> others = own.stream()
                    .filter(other -> !lacksStart(other)
                            || !other.saysTheSameAs(row)
                            || !Objects.equals(other.surrogateKey(), row.surrogateKey()))
                    .toList();
            boolean comesFirst = (others.isEmpty() && !hadRejects)
                    || (row.end() != null
                            && others.stream().noneMatch(other -> lacksStart(other) || ends.reachesInto(row, other)));
            if (batch.hasStarts() ? !comesFirst : ends.isBeforeItsStart(row)) {
                dated.remove(row);
                reject(row, /* hasStart= */ false, batch.hasStarts() ? "missing-time" : "invalid-value");
            }
        }
        return dated;
    }

    private void settle(List<Span> own, boolean hasKeyConflict) {
        MemberRows rows = new MemberRows(withoutUndated(own), batch, ends);
        reject(rows.clashing(), "duplicate-key");
        if (hasKeyConflict || rows.overlap()) {
            reject(own, hasKeyConflict ? "key-conflict" : "overlap");
        } else if (batch.mode() != Mode.FULL
                || !rejectedMembers.contains(own.get(0).member())) {
            List<Said> settled = rows.said(
                    batch.hasUnreadableKey()
                            ? List.of(Optional.empty())
                            : rejectedStarts.getOrDefault(own.get(0).member(), List.of()),
                    blankKeyStarts);
            if (rows.endsDeletedBefore(rejectedStarts.getOrDefault(own.get(0).member(), List.of()))) {
                leftDeleted.add(own.get(0).member());
            }
            said.addAll(
                    batch.format() == Batch.Format.WATERMARK
                            ? asCurrent(settled)
                            : batch.mode() == Mode.FULL ? asListed(settled) : settled);
            importedKeys.addAll(rows.keys());
            evidenceOfInclusive += rows.evidenceOfInclusive();
        }
    }

    /** A full load lists a member as living or as deleted. A row after a delete says null in each column that its feed has now. */
    private List<Said> asListed(List<Said> rows) {
        List<Said> listed = new ArrayList<>();
        Values forgotten = Values.NONE;
        for (Said row : rows) {
            listed.removeIf(earlier -> earlier.values() == null);
            listed.add(row.values() == null ? row : row.saying(forgotten.overlaidWith(row.values())));
            forgotten = row.values() == null ? Values.nulls(definition.columnsOf(feed)) : Values.NONE;
        }
        return listed;
    }

    private List<Said> asCurrent(List<Said> rows) {
        return rows.stream()
                .map(row -> row.readAt(calendar.startOf(batch.effectiveAt())))
                .toList();
    }

    private void reject(List<Span> rows, String code) {
        rows.forEach(row -> reject(row, /* hasStart= */ true, code));
    }

    private void reject(Span row, boolean hasStart, String code) {
        rejected.add(row.number());
        rejectedMembers.add(row.member());
        rejectedStarts
                .computeIfAbsent(row.member(), any -> new ArrayList<>())
                .add(Optional.of(row.start()).filter(start -> hasStart));
        faults.add(code);
    }

    private static boolean hasKeyConflict(Span row, List<Span> spans, Keys keys) {
        Long key = row.surrogateKey();
        return key != null
                && (keys.isAnothers(key, row.member())
                        || spans.stream()
                                .anyMatch(other -> key.equals(other.surrogateKey()) && !row.saysTheSameAs(other)));
    }

    private boolean correctsNothing(Said row) {
        return row.correctsUntil() != null && !row.correctsUntil().isAfter(row.at());
    }

    private Span span(int number, Row row) {
        Values values = row.deleted() ? null : values(row);
        if (batch.mode() == Mode.FULL) {
            Instant time = calendar.ofLoad(batch.effectiveAt(), Mode.FULL);
            Instant hint = row.at() == null ? null : calendar.ofLoad(row.at(), Mode.FULL);
            return new Span(
                    number, new Said(row.member(), time, hint, null, null, values, Said.Kind.LISTED), time, null, null);
        }
        String given = row.at() == null && batch.mode() == Mode.IMPORT && batch.hasStarts()
                ? calendar.ofSetting(EARLIEST_START).toString()
                : Objects.requireNonNullElse(row.at(), batch.effectiveAt());
        Instant time = calendar.ofLoad(given, batch.mode());
        Instant until = batch.mode() == Mode.CORRECTION ? tick(row.validTo()) : null;
        return new Span(
                number,
                new Said(
                        row.member(),
                        time,
                        row.at() == null ? null : time,
                        until,
                        row.sequence(),
                        values,
                        Said.Kind.ROW),
                calendar.startOf(given),
                ends.of(row),
                row.surrogateKey());
    }

    private Values values(Row row) {
        Values values = Values.NONE;
        for (Column column : definition.columnsOf(feed)) {
            Integer pick = row.picks().get(column.field());
            if (pick != null && erasedValues.contains(new ErasedValue(row.member(), column.field()))) {
                pick = 0;
            }
            if (pick != null && !(pick == 0 && batch.has("nulls", "keep"))) {
                Field.Domain domain = column.domain();
                String meaning = Values.meaning(Api.json(domain.literal(pick)), domain.type());
                values = values.with(column.field(), column.inLetterCase(meaning));
            } else if (batch.mode() == Mode.FULL && !(batch.has("missing", "keep") && isMissing(column.field()))) {
                values = values.with(column.field(), Values.NULL);
            }
        }
        return values;
    }

    private boolean isMissing(Field field) {
        return soundRows().noneMatch(row -> row.picks().containsKey(field));
    }

    private boolean isBlank(Field field) {
        return !isMissing(field) && soundRows().allMatch(row -> row.picks().getOrDefault(field, 0) == 0);
    }

    private Stream<Row> soundRows() {
        return batch.rows().stream().filter(row -> row.flaw() == Flaw.NONE);
    }

    private Stream<Field> fields() {
        return definition.columnsOf(feed).stream().map(Column::field);
    }

    private @Nullable Instant tick(@Nullable String time) {
        return time == null ? null : calendar.cut(calendar.ofLoad(time, batch.mode()));
    }
}
