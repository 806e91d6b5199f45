package dev.hindsight.random.model;

import dev.hindsight.random.model.Load.Said;
import dev.hindsight.random.scenario.Batch;
import dev.hindsight.random.scenario.Batch.Mode;
import dev.hindsight.random.scenario.Calendar;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Settles one member's rows of a batch: first their duplicates, then their ends. */
final class MemberRows {

    private static final Comparator<Span> BY_SEQUENCE_THEN_NUMBER =
            Comparator.comparing((Span row) -> row.said().position()).thenComparing(Span::number);

    private static final Comparator<Span> BY_START_THEN_END = Comparator.comparing(Span::start)
            .thenComparing(
                    row -> row.end() == null ? Calendar.FOREVER : row.end().at())
            .thenComparing(BY_SEQUENCE_THEN_NUMBER);

    private final Batch batch;
    private final Calendar calendar;
    private final Ends ends;
    private final List<Span> all;
    private final List<Span> clashing = new ArrayList<>();
    private final List<Span> counting = new ArrayList<>();

    /** Under {@code duplicates=last}, the rows that are applied before the one that counts. */
    private final Map<Span, List<Span>> appliedBefore = new HashMap<>();

    MemberRows(List<Span> rows, Batch batch, Ends ends) {
        this.batch = batch;
        this.ends = ends;
        calendar = ends.definition().calendar();
        all = rows;
        rows.stream()
                .collect(Collectors.groupingBy(this::whatDuplicatesShare))
                .values()
                .forEach(this::settle);
        counting.sort(batch.mode() == Mode.CORRECTION ? BY_SEQUENCE_THEN_NUMBER : BY_START_THEN_END);
        // An empty row within another row says nothing.
        for (int i = 1; i < counting.size(); ) {
            if (ends.isEmpty(counting.get(i)) && ends.reachesInto(counting.get(i - 1), counting.get(i))) {
                counting.remove(i);
            } else {
                i++;
            }
        }
    }

    private List<Object> whatDuplicatesShare(Span row) {
        boolean endsSetApart = !batch.has("duplicates") && (batch.mode() == Mode.IMPORT || batch.has("overlaps"));
        return List.of(
                row.said().at(),
                row.said().position(),
                endsSetApart ? Optional.ofNullable(row.end()) : "any end",
                ends.isEmpty(row) ? row.number() : "not empty");
    }

    private void settle(List<Span> group) {
        if (group.stream().allMatch(group.get(0)::saysTheSameAs)) {
            // A row that repeats the one before it, with its key, is that row.
            IntStream.range(0, group.size())
                    .filter(i -> i == 0
                            || !Objects.equals(
                                    group.get(i).surrogateKey(),
                                    group.get(i - 1).surrogateKey()))
                    .forEach(i -> counting.add(group.get(i)));
        } else if (batch.has("duplicates", "first")) {
            counting.add(group.get(0));
        } else if (batch.has("duplicates", "last")) {
            Span last = group.get(group.size() - 1);
            counting.add(last);
            appliedBefore.put(last, group.subList(0, group.size() - 1));
        } else {
            clashing.addAll(group);
        }
    }

    /** The rows in a {@code duplicate-key}. */
    List<Span> clashing() {
        return clashing;
    }

    boolean overlap() {
        return !batch.has("overlaps", "trim")
                && IntStream.range(1, counting.size())
                        .anyMatch(i -> ends.reachesInto(counting.get(i - 1), counting.get(i)));
    }

    int evidenceOfInclusive() {
        return IntStream.range(1, counting.size())
                .map(i -> ends.evidenceOfInclusive(counting.get(i - 1), counting.get(i)))
                .sum();
    }

    /** The rows, and a delete for each end that the next row neither meets nor trims, unless a rejected row may come next. */
    List<Said> said(List<Optional<Instant>> rejectedStarts, List<Instant> blankKeyStarts) {
        List<Said> said = new ArrayList<>();
        for (int i = 0; i < counting.size(); i++) {
            Span row = counting.get(i);
            Instant time = timeOf(i);
            appliedBefore
                    .getOrDefault(row, List.of())
                    .forEach(earlier -> said.add(earlier.said().movedTo(time)));
            said.add(row.said().movedTo(time));
            Span.End end = row.end();
            Instant next = i + 1 == counting.size()
                    ? Calendar.FOREVER
                    : counting.get(i + 1).start();
            boolean isHeld = rejectedStarts.stream()
                    .anyMatch(start -> start.filter(at -> at.isBefore(row.start()) || !at.isBefore(next))
                            .isEmpty());
            if (end != null
                    && !endsAtNext(i)
                    && !isHeld
                    && blankKeyStarts.stream().noneMatch(start -> ends.meets(end, start))) {
                // Of two observations with one date, that without a sequence comes first, and an end must follow its
                // row.
                said.add(
                        end.deletesAt().isAfter(time)
                                ? Said.end(row.member(), ends.timeOfDelete(end, time))
                                : row.said().movedTo(time).saying(null));
            }
        }
        return said;
    }

    boolean endsDeletedBefore(List<Optional<Instant>> rejectedStarts) {
        List<Span> applied = Stream.concat(
                        counting.stream(), appliedBefore.values().stream().flatMap(List::stream))
                .toList();
        return applied.stream()
                .filter(row -> row.said().values() == null
                        && applied.stream().noneMatch(other -> other.start().isAfter(row.start())))
                .anyMatch(row -> rejectedStarts.stream()
                        .anyMatch(start -> start.filter(row.start()::isAfter).isEmpty()));
    }

    /** A row that has ended is dated no later than the next. */
    private Instant timeOf(int i) {
        Span row = counting.get(i);
        return row.end() == null || i + 1 == counting.size()
                ? row.said().at()
                : Collections.min(List.of(row.said().at(), timeOf(i + 1)));
    }

    private boolean endsAtNext(int i) {
        if (i + 1 == counting.size()) {
            return false;
        }
        Span.End end = counting.get(i).end();
        Span next = counting.get(i + 1);
        return ends.reachesInto(counting.get(i), next) || (end != null && ends.meets(end, next.start()));
    }

    /** A key is empty unless a row that has it lasts beyond the tick in which it starts. */
    List<Load.ImportedKey> keys() {
        Map<Long, Load.ImportedKey> keys = new LinkedHashMap<>();
        for (Span row : Stream.concat(counting.stream(), all.stream()).toList()) {
            Long key = row.surrogateKey();
            if (key != null && !clashing.contains(row)) {
                boolean empty = !counting.contains(row) || isEmptyAtTheGrain(counting.indexOf(row));
                keys.merge(
                        key,
                        new Load.ImportedKey(key, row.member(), calendar.cut(row.start()), empty),
                        (one, other) -> one.empty() ? other : one);
            }
        }
        return List.copyOf(keys.values());
    }

    private boolean isEmptyAtTheGrain(int i) {
        Span row = counting.get(i);
        if (ends.isEmpty(row) || i + 1 == counting.size()) {
            return ends.isEmpty(row);
        }
        Instant next = counting.get(i + 1).start();
        return calendar.cut(next).equals(calendar.cut(row.start())) && (endsAtNext(i) || next.isAfter(row.start()));
    }
}
