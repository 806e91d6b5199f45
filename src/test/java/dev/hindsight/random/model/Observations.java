package dev.hindsight.random.model;

import dev.hindsight.random.model.Load.Said;
import dev.hindsight.random.scenario.Batch.Mode;
import dev.hindsight.random.scenario.Sequence;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What one feed's active loads say of one member, corrections aside, in the order in which it holds. */
final class Observations {

    private static final Duration FURTHEST_MOVE = Duration.ofHours(24);

    /** One row, or all of a full load's rows for the member, which take effect together. */
    record Observation(Instant date, List<Said> rows) {

        Said last() {
            return rows.get(rows.size() - 1);
        }

        boolean isListed() {
            return last().kind() == Said.Kind.LISTED;
        }
    }

    private Observations() {}

    static List<Observation> of(int member, List<Load> loads) {
        List<Said> given = loads.stream()
                .filter(load -> load.mode() != Mode.FULL && load.mode() != Mode.CORRECTION)
                .flatMap(load -> load.rowsOf(member).stream())
                .toList();
        List<Said> timed = given.stream().map(row -> placed(row, given)).toList();
        List<Observation> observations = new ArrayList<>();
        for (Load load : loads) {
            List<Said> rows = load.rowsOf(member);
            if (load.mode() == Mode.FULL && load.lacks(member)) {
                observations.add(new Observation(load.at(), List.of(Said.absence(member, load.at()))));
            } else if (load.mode() == Mode.FULL && !rows.isEmpty()) {
                observations.add(new Observation(load.at(), rows));
            } else if (load.mode() != Mode.CORRECTION) {
                rows.stream()
                        .map(row -> placed(row, given))
                        .forEach(row -> observations.add(new Observation(dateOf(row, timed), List.of(row))));
            }
        }
        // The sort is stable, so arrival and then row decide the rest.
        observations.sort(Comparator.comparing(Observation::date)
                .thenComparing(observation -> observation.last().kind() != Said.Kind.END)
                .thenComparing(observation -> observation.last().position())
                .thenComparing(observation -> observation.last().at()));
        moveExtractsBeforeWhatTheyMissed(observations);
        return observations;
    }

    private static void moveExtractsBeforeWhatTheyMissed(List<Observation> observations) {
        for (int from = 0; from < observations.size(); from++) {
            Observation extract = observations.get(from);
            for (int to = 0; to < from; to++) {
                if (wasReadBefore(extract, observations.get(to))) {
                    observations.remove(from);
                    observations.add(to, new Observation(observations.get(to).date(), extract.rows()));
                    break;
                }
            }
        }
    }

    private static boolean wasReadBefore(Observation extract, Observation row) {
        Instant lastChange = extract.last().ownTime();
        Instant changed = row.last().ownTime();
        return extract.isListed()
                && !row.isListed()
                && lastChange != null
                && changed != null
                && changed.isAfter(lastChange)
                && !changed.isAfter(extract.date())
                && !changed.isBefore(extract.date().minus(FURTHEST_MOVE));
    }

    /** A first snapshot's row goes before each transaction below it, for as long as its last change came after the snapshot. */
    private static Said placed(Said row, List<Said> all) {
        Sequence place = row.position();
        while (row.position().isOfFirstSnapshot()) {
            Sequence above = place;
            Optional<Sequence> below = all.stream()
                    .filter(other ->
                            other.sequence() != null && !other.position().isOfFirstSnapshot())
                    .map(Said::position)
                    .filter(other -> other.compareTo(above) < 0)
                    .max(Comparator.naturalOrder())
                    .filter(last ->
                            all.stream().anyMatch(change -> change.position().equals(last) && follows(change, row)));
            if (below.isEmpty()) {
                return row.placedAt(place);
            }
            place = Sequence.of(below.get().commit());
        }
        return row;
    }

    private static boolean follows(Said change, Said snapshot) {
        int read = change.position().readAt();
        int snapshotRead = snapshot.position().readAt();
        return change.position().change() >= snapshot.position().commit()
                || (read == Sequence.NO_PART && change.at().isAfter(snapshot.at()))
                || (read == snapshotRead && !change.at().isBefore(snapshot.at()))
                || read > snapshotRead;
    }

    private static Instant dateOf(Said row, List<Said> all) {
        if (row.sequence() == null) {
            return row.at();
        }
        return all.stream()
                .filter(other -> other.position().compareTo(row.position()) >= 0)
                .map(Said::at)
                .filter(time -> row.ownTime() == null || !time.isBefore(row.at().minus(FURTHEST_MOVE)))
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }
}
