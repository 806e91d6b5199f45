package dev.hindsight.history.evidence;

import dev.hindsight.history.ledger.FullLoadChain;
import dev.hindsight.history.ledger.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Puts full loads' rows among a member's other rows. An extract is read some time before its load's time, so it may lack
 * a change that another load has. If the extract of 1 March says Oslo since January, and a row says Bern since 14:00 on
 * that day, the extract's row goes just before that one, and Bern stands.
 */
public final class ExtractOrder {

    /** How long before its load's time an extract may have been read. */
    public static final Duration MAX_AGE = Duration.ofHours(24);

    private final List<Observation> rows;

    /** The index of the first of the rows that have each own time. */
    private final NavigableMap<Instant, Integer> firstByOwnTime = new TreeMap<>();

    /** @param rows the member's observations in one feed that are not a full load's, in order */
    ExtractOrder(List<Observation> rows) {
        this.rows = rows;
        for (int index = 0; index < rows.size(); index++) {
            Instant ownTime = rows.get(index).ownTime();
            if (ownTime != null && rows.get(index).kind() != Observation.Kind.AT_HORIZON) {
                firstByOwnTime.putIfAbsent(ownTime, index);
            }
        }
    }

    /** Adds the full loads that may have missed a row, and the first one after them, which cannot have. */
    void addLoadsSoonAfterRows(FullLoadChain chain, Set<Position> loads) {
        Position from = new Position(Instant.MIN, 0);
        for (Instant ownTime : firstByOwnTime.keySet()) {
            var to = new Position(ownTime.plus(MAX_AGE), Long.MAX_VALUE);
            loads.addAll(chain.active().subSet(ownTime.isAfter(from.time()) ? new Position(ownTime, 0) : from, to));
            chain.addNextToSpeak(to, loads);
            from = to;
        }
    }

    /** The rows and these observations of full loads, in order. */
    List<Observation> with(List<Observation> listed) {
        List<Observation> all = new ArrayList<>(rows);
        var justBefore = new IdentityHashMap<Observation, List<Observation>>();
        for (Observation extract : listed) {
            firstRowMissedBy(extract)
                    .ifPresentOrElse(
                            row -> justBefore
                                    .computeIfAbsent(row, any -> new ArrayList<>())
                                    .add(extract.dated(row.date())),
                            () -> all.add(extract));
        }
        all.sort(Observation.ORDER);
        return all.stream()
                .flatMap(next -> Stream.concat(
                        justBefore.getOrDefault(next, List.of()).stream()
                                .sorted(Comparator.comparing(Observation::given)),
                        Stream.of(next)))
                .toList();
    }

    private Optional<Observation> firstRowMissedBy(Observation extract) {
        Instant ownTime = extract.ownTime();
        if (ownTime == null || !ownTime.isBefore(extract.date())) {
            return Optional.empty();
        }
        return firstByOwnTime.subMap(extract.date().minus(MAX_AGE), true, extract.date(), true).entrySet().stream()
                .filter(row -> row.getKey().isAfter(ownTime))
                .map(Map.Entry::getValue)
                .min(Comparator.naturalOrder())
                .map(rows::get)
                .filter(row -> Observation.ORDER.compare(row, extract) < 0);
    }
}
