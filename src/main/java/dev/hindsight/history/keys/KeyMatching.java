package dev.hindsight.history.keys;

import dev.hindsight.history.evidence.ImportedKey;
import dev.hindsight.history.fold.Version;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides which of a member's surrogate keys its recomputed versions take. */
public final class KeyMatching {

    /** A key that a past row had. The row's values are not kept, since a member's past can be far larger than its present. */
    private record FormerKey(IssuedKey key, long replacedRevision, boolean retired) {}

    /** The keys of an import that is being reverted, and the revision that it made. */
    public record Withdrawn(Set<SurrogateKey> keys, long revision) {
        public static final Withdrawn NONE = new Withdrawn(Set.of(), 0);

        /** Whether the row stood when the import came. */
        private boolean replaced(PastRow past) {
            return !keys.isEmpty() && past.row().writtenRevision() < revision && revision <= past.replacedRevision();
        }
    }

    private static final long VERSION_BYTES = 300;

    private final int[] versionedColumns;
    private final int[] sharedCells;
    private final boolean oneVersionEach;

    public KeyMatching(Definition definition) {
        versionedColumns = definition.positionsOf(definition.attributesWhere(ScdType::opensVersions));
        sharedCells = definition.sharedCells().stream()
                .mapToInt(definition.cells()::indexOf)
                .toArray();
        oneVersionEach = !definition.versioned();
    }

    /**
     * Gives out the imported keys, and runs the first pass if that needs no past rows. All lists are in time order.
     *
     * @param withdrawn a version that gained or lost one of these keys gets back the key that it had before their import
     */
    public Match start(List<VersionRow> old, List<Version> versions, List<ImportedKey> imported, Withdrawn withdrawn) {
        return new Match(old, versions, imported, withdrawn, 0);
    }

    /** Starts the matching of only a member's last versions. */
    public Match startFromTail(List<VersionRow> tail, List<Version> versions) {
        return new Match(
                tail,
                versions,
                List.of(),
                Withdrawn.NONE,
                tail.isEmpty() ? 0 : tail.get(0).version().number() - 1);
    }

    /** One member's matching. It pauses after the first pass, so that past rows are read only where they can matter. */
    public final class Match {

        private final List<VersionRow> old;
        private final List<Version> versions;
        private final List<ImportedKey> imported;
        private final Withdrawn withdrawn;
        private final int earlierVersions;
        private final @Nullable IssuedKey[] keys;
        private final Set<SurrogateKey> reserved;
        private final Set<SurrogateKey> taken = new HashSet<>();
        private final Map<SurrogateKey, IssuedKey> retired = new HashMap<>();

        // A first load makes millions of matches, and none of them looks at the past.
        private Map<Tick, Integer> unmatchedByStart = Map.of();
        private Map<Integer, FormerKey> lastHeld = Map.of();
        private Map<Integer, FormerKey> heldUntilImport = Map.of();
        private Map<Integer, FormerKey> heldUntilInferred = Map.of();

        private Match(
                List<VersionRow> old,
                List<Version> versions,
                List<ImportedKey> imported,
                Withdrawn withdrawn,
                int earlierVersions) {
            this.old = old;
            this.earlierVersions = earlierVersions;
            this.versions = versions;
            this.imported = imported;
            this.withdrawn = withdrawn;
            keys = new IssuedKey[versions.size()];
            reserved = imported.isEmpty() ? Set.of() : new HashSet<>();
            takeImported();
            if (withdrawn.keys().isEmpty()) {
                takeUntouched(key -> true);
            }
        }

        /** The starts of the versions that have no key yet. Past rows with other starts cannot matter. */
        public Set<Tick> unmatchedStarts() {
            unmatchedByStart = new HashMap<>();
            lastHeld = new HashMap<>();
            heldUntilImport = new HashMap<>();
            heldUntilInferred = new HashMap<>();
            for (int index = 0; index < keys.length; index++) {
                if (keys[index] == null) {
                    unmatchedByStart.put(versions.get(index).validFrom(), index);
                }
            }
            return unmatchedByStart.keySet();
        }

        /** Considers the key of one of the member's past rows. Call this in any order, once {@link #unmatchedStarts} was asked. */
        public void consider(PastRow past) {
            Integer index = unmatchedByStart.get(past.row().version().validFrom());
            if (index != null
                    && !reserved.contains(past.row().surrogateKey())
                    && agree(past.row().version(), versions.get(index))) {
                var former = new FormerKey(past.row().issuedKey(), past.replacedRevision(), past.retired());
                lastHeld.merge(
                        index, former, BinaryOperator.maxBy(Comparator.comparingLong(FormerKey::replacedRevision)));
                if (withdrawn.replaced(past)) {
                    heldUntilImport.put(index, former);
                }
                if (wasInferred() && past.replacedRevision() == old.get(0).writtenRevision()) {
                    heldUntilInferred.put(index, former);
                }
            }
        }

        /** About how much heap the new versions take, at most. */
        public long weight() {
            return versions.stream()
                    .mapToLong(version -> VERSION_BYTES + version.cells().weight())
                    .sum();
        }

        /** Whether the member has imported keys. Only then must its retired keys be considered. */
        public boolean hasImportedKeys() {
            return !imported.isEmpty();
        }

        public void considerRetired(IssuedKey key) {
            retired.put(key.key(), key);
        }

        /** Runs the passes after the first, and issues new keys to the versions that still have none. */
        public MemberChange finish(MemberKey member, RevisionStamp stamp) {
            if (!withdrawn.keys().isEmpty()) {
                takeKeysFromBeforeImport();
            }
            // The first real version takes an inferred member's key, unless it had its own until that member came back.
            if (wasInferred() && keys.length > 0 && keys[0] == null) {
                takeFormer(heldUntilInferred);
                take(0, old.get(0).issuedKey());
            }
            takeFormer(lastHeld);
            takeFromOld((before, after) ->
                    (oneVersionEach || overlap(before.version(), after)) && agree(before.version(), after));
            takeFromOld((before, after) -> sameStart(before.version(), after));

            Map<SurrogateKey, IssuedKey> known = imported.isEmpty() ? Map.of() : knownKeys();
            List<VersionRow> rows = new ArrayList<>(keys.length);
            for (int index = 0; index < keys.length; index++) {
                IssuedKey key = keys[index];
                Version version = versions.get(index);
                rows.add(
                        key == null
                                ? stamp.issue(member, version)
                                : stamp.carryOver(
                                        member,
                                        known.getOrDefault(key.key(), key).from(key.issuedFrom()),
                                        version));
            }
            return new MemberChange(
                    member,
                    old,
                    rows,
                    new KeyChanges(old, rows, imported, retired),
                    Overwrite.between(old, rows, sharedCells, stamp.time()),
                    stamp.highestEarlierKey(),
                    earlierVersions);
        }

        /** A version takes the key of the first imported row that starts in it. No pass gives out the other imported keys. */
        private void takeImported() {
            int index = 0;
            for (ImportedKey key : imported) {
                while (index < keys.length
                        && !key.start().isBefore(versions.get(index).validTo())) {
                    index++;
                }
                if (index < keys.length
                        && keys[index] == null
                        && !key.empty()
                        && versions.get(index).isValidAt(key.start())) {
                    keys[index] = new IssuedKey(key.key(), key.start(), null);
                }
                reserved.add(key.key());
            }
        }

        /**
         * The first pass, when an import is reverted. An untouched version keeps its key, unless the import gave it that
         * key, or took its earlier one away for another row.
         */
        private void takeKeysFromBeforeImport() {
            Predicate<SurrogateKey> isWithdrawn = withdrawn.keys()::contains;
            Map<Integer, FormerKey> takenAway = new HashMap<>(heldUntilImport);
            takenAway.values().removeIf(former -> !isWithdrawn.test(former.key().key()));
            takeFormer(takenAway);
            takeUntouched(isWithdrawn.negate());
            takeFormer(heldUntilImport);
            takeUntouched(isWithdrawn);
        }

        private void takeUntouched(Predicate<SurrogateKey> mayBeKept) {
            takeFromOld(
                    (before, after) -> mayBeKept.test(before.surrogateKey()) && isUntouched(before.version(), after));
        }

        private void takeFormer(Map<Integer, FormerKey> candidates) {
            if (candidates.isEmpty()) {
                return;
            }
            Map<SurrogateKey, IssuedKey> onOldRows = new HashMap<>();
            old.forEach(row -> onOldRows.put(row.surrogateKey(), row.issuedKey()));
            new TreeMap<>(candidates).forEach((index, former) -> {
                // A key that is neither retired nor on an old row is on a version that was not recomputed.
                IssuedKey key = former.retired()
                        ? former.key()
                        : onOldRows.get(former.key().key());
                if (key != null && take(index, key) && former.retired()) {
                    retired.putIfAbsent(key.key(), key);
                }
            });
        }

        /** Gives each version that has no key the key of the first old row that fits. Only a row that overlaps it can fit. */
        private void takeFromOld(BiPredicate<VersionRow, Version> fits) {
            int first = 0;
            for (int index = 0; index < keys.length; index++) {
                Version version = versions.get(index);
                while (first < old.size() && liesBefore(old.get(first).version(), version)) {
                    first++;
                }
                for (int next = first; next < old.size() && keys[index] == null; next++) {
                    VersionRow row = old.get(next);
                    if (liesBefore(version, row.version())) {
                        break;
                    }
                    if (fits.test(row, version)) {
                        take(index, row.issuedKey());
                    }
                }
            }
        }

        private boolean take(int index, IssuedKey key) {
            boolean free = keys[index] == null && !reserved.contains(key.key()) && taken.add(key.key());
            if (free) {
                keys[index] = key;
            }
            return free;
        }

        private Map<SurrogateKey, IssuedKey> knownKeys() {
            Map<SurrogateKey, IssuedKey> known = new HashMap<>(retired);
            old.forEach(row -> known.put(row.surrogateKey(), row.issuedKey()));
            return known;
        }

        private boolean wasInferred() {
            return !old.isEmpty() && old.get(0).version().isInferred();
        }
    }

    private boolean isUntouched(Version before, Version after) {
        return oneVersionEach
                || (sameStart(before, after) && agree(before, after) && (after.isInferred() || !before.isInferred()));
    }

    private boolean liesBefore(Version one, Version other) {
        return !oneVersionEach && !other.validFrom().isBefore(one.validTo()) && !sameStart(one, other);
    }

    private boolean agree(Version one, Version other) {
        return one.cells().agreesWith(other.cells(), versionedColumns);
    }

    private static boolean sameStart(Version one, Version other) {
        return one.validFrom().equals(other.validFrom());
    }

    private static boolean overlap(Version one, Version other) {
        return one.validFrom().isBefore(other.validTo()) && other.validFrom().isBefore(one.validTo());
    }
}
