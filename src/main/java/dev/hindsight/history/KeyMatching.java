package dev.hindsight.history;

import dev.hindsight.model.Definition;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.ScdType;
import dev.hindsight.model.SurrogateKey;
import dev.hindsight.model.Tick;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides which of a member's surrogate keys its recomputed versions take. */
public final class KeyMatching {

    private final int[] versioned;

    public KeyMatching(Definition definition) {
        versioned = definition.positionsOf(definition.attributesWhere(ScdType::opensVersions));
    }

    /** Runs the first pass. Both lists are in time order. */
    public Match start(List<VersionRow> old, List<Version> versions) {
        return new Match(old, versions);
    }

    /** One member's matching. It pauses after the first pass, so that past rows are read only where they can matter. */
    public final class Match {

        private final List<VersionRow> old;
        private final List<Version> versions;
        private final @Nullable VersionRow[] donors;
        private final Set<SurrogateKey> taken = new HashSet<>();

        private Match(List<VersionRow> old, List<Version> versions) {
            this.old = old;
            this.versions = versions;
            donors = new VersionRow[versions.size()];
            takeFromOld((before, after) -> versioned.length == 0
                    || (sameStart(before, after)
                            && agree(before, after)
                            && (after.isInferred() || !before.isInferred())));
        }

        /** The starts of the versions that have no key yet. */
        public List<Tick> unmatchedStarts() {
            List<Tick> starts = new ArrayList<>();
            for (int index = 0; index < donors.length; index++) {
                if (donors[index] == null) {
                    starts.add(versions.get(index).validFrom());
                }
            }
            return starts;
        }

        /**
         * Runs the other passes.
         *
         * @param past the member's past rows with one of the {@link #unmatchedStarts}
         */
        public MemberChange finish(MemberKey member, List<PastRow> past, RevisionStamp stamp) {
            inheritFromInferred(past);
            takeFromPast(past);
            takeFromOld((before, after) -> overlap(before, after) && agree(before, after));
            takeFromOld(KeyMatching::sameStart);
            List<VersionRow> rows = new ArrayList<>(donors.length);
            for (int index = 0; index < donors.length; index++) {
                VersionRow donor = donors[index];
                Version version = versions.get(index);
                rows.add(donor == null ? stamp.issue(member, version) : stamp.carryOver(donor, version));
            }
            return new MemberChange(member, old, rows);
        }

        /** The first real version takes an inferred member's key, unless it had its own until that member came back. */
        private void inheritFromInferred(List<PastRow> past) {
            if (old.isEmpty() || !old.get(0).version().isInferred() || donors.length == 0 || donors[0] != null) {
                return;
            }
            VersionRow inferred = old.get(0);
            takeFromPast(past.stream()
                    .filter(row -> row.replacedRevision() == inferred.writtenRevision())
                    .toList());
            take(0, inferred);
        }

        private void takeFromPast(List<PastRow> past) {
            if (past.isEmpty()) {
                return;
            }
            Map<Tick, List<PastRow>> byStart = past.stream()
                    .collect(Collectors.groupingBy(row -> row.row().version().validFrom()));
            Map<SurrogateKey, VersionRow> oldByKey = new HashMap<>();
            old.forEach(row -> oldByKey.put(row.surrogateKey(), row));
            for (int index = 0; index < donors.length; index++) {
                Version version = versions.get(index);
                Optional<PastRow> mostRecent = byStart.getOrDefault(version.validFrom(), List.of()).stream()
                        .filter(row -> agree(row.row().version(), version))
                        .max(Comparator.comparingLong(PastRow::replacedRevision));
                if (mostRecent.isPresent()) {
                    // A key that is neither retired nor on an old row is on a version that was not recomputed.
                    VersionRow row = mostRecent.get().row();
                    take(index, mostRecent.get().retired() ? row : oldByKey.get(row.surrogateKey()));
                }
            }
        }

        /** Gives each version without a key that of the first old row that fits. Only overlapping rows can. */
        private void takeFromOld(BiPredicate<Version, Version> fits) {
            int first = 0;
            for (int index = 0; index < donors.length; index++) {
                Version version = versions.get(index);
                while (first < old.size() && liesBefore(old.get(first).version(), version)) {
                    first++;
                }
                for (int next = first; next < old.size() && donors[index] == null; next++) {
                    VersionRow row = old.get(next);
                    if (liesBefore(version, row.version())) {
                        break;
                    }
                    if (fits.test(row.version(), version)) {
                        take(index, row);
                    }
                }
            }
        }

        private boolean liesBefore(Version one, Version other) {
            return versioned.length > 0 && !other.validFrom().isBefore(one.validTo()) && !sameStart(one, other);
        }

        private void take(int index, @Nullable VersionRow donor) {
            if (donors[index] == null && donor != null && taken.add(donor.surrogateKey())) {
                donors[index] = donor;
            }
        }
    }

    private boolean agree(Version one, Version other) {
        return one.cells().agreesWith(other.cells(), versioned);
    }

    private static boolean sameStart(Version one, Version other) {
        return one.validFrom().equals(other.validFrom());
    }

    private static boolean overlap(Version one, Version other) {
        return one.validFrom().isBefore(other.validTo()) && other.validFrom().isBefore(one.validTo());
    }
}
