package dev.hindsight.history.keys;

import dev.hindsight.history.fold.Version;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One member's rows before and after a recomputation, and the differences between them. */
public final class MemberChange {

    /** A report counts a member under the first of these kinds that fits. */
    public enum Kind {
        UNCHANGED,
        DELETED,
        NEW,
        UPDATED
    }

    private final MemberKey member;
    private final List<VersionRow> before;
    private final List<VersionRow> after = new ArrayList<>();
    private final List<VersionRow> added = new ArrayList<>();
    private final List<VersionRow> rewritten = new ArrayList<>();
    private final List<VersionRow> replaced = new ArrayList<>();
    private final List<VersionRow> removed = new ArrayList<>();
    private final KeyChanges keys;
    private final long highestEarlierKey;
    private final Optional<Overwrite> overwrite;
    private int changed;

    /**
     * @param recomputed the new versions with their keys, all stamped as if they had changed
     * @param earlierVersions how many the member has before those
     */
    MemberChange(
            MemberKey member,
            List<VersionRow> before,
            List<VersionRow> recomputed,
            KeyChanges keys,
            Optional<Overwrite> overwrite,
            long highestEarlierKey,
            int earlierVersions) {
        this.member = member;
        this.keys = keys;
        this.highestEarlierKey = highestEarlierKey;
        this.before = before;
        this.overwrite = overwrite;
        // An overwrite also changes the earlier versions of a member of which only the last ones were recomputed.
        changed = overwrite.isPresent() ? earlierVersions : 0;
        Map<SurrogateKey, VersionRow> unclaimed = new LinkedHashMap<>();
        before.forEach(row -> unclaimed.put(row.surrogateKey(), row));
        for (VersionRow row : recomputed) {
            VersionRow old = unclaimed.remove(row.surrogateKey());
            if (old == null) {
                added.add(row);
                after.add(row);
            } else {
                after.add(
                        old.version().equals(row.version()) && old.issuedFrom().equals(row.issuedFrom())
                                ? old
                                : rewrite(old, row));
            }
        }
        removed.addAll(unclaimed.values());
    }

    private VersionRow rewrite(VersionRow old, VersionRow row) {
        VersionRow written = row;
        if (old.version().showsAs(row.version())) {
            written = new VersionRow(
                    member,
                    row.surrogateKey(),
                    row.issuedFrom(),
                    row.version(),
                    row.addedAt(),
                    old.updatedAt(),
                    row.writtenRevision());
        } else {
            changed++;
        }
        replaced.add(old);
        rewritten.add(written);
        return written;
    }

    public MemberKey member() {
        return member;
    }

    public List<VersionRow> before() {
        return before;
    }

    public List<VersionRow> after() {
        return after;
    }

    /** The rows whose keys no version held before: new keys, and retired ones that come back. */
    public List<VersionRow> added() {
        return added;
    }

    /** The rows that keep their keys and must be written again. */
    public List<VersionRow> rewritten() {
        return rewritten;
    }

    /** The {@link #rewritten} rows as they were before, in the same order. */
    public List<VersionRow> replaced() {
        return replaced;
    }

    /** The rows whose keys are retired. */
    public List<VersionRow> removed() {
        return removed;
    }

    /** The new values of the cells that all of the member's versions share, if those have changed. */
    public Optional<Overwrite> overwrite() {
        return overwrite;
    }

    public KeyChanges keys() {
        return keys;
    }

    /** Whether the row's key was issued just now. A dry run's new keys are no promise. */
    public boolean hasNewKey(VersionRow row) {
        return row.surrogateKey().value() > highestEarlierKey;
    }

    /** How many versions keep their keys and show a difference. */
    public int changed() {
        return changed;
    }

    /** How many of the keys that stay, and of those that were retired already, show other values at these positions. */
    public long keysWithOtherValues(List<IssuedKey> retired, int[] positions) {
        long staying = IntStream.range(0, rewritten.size())
                .filter(index -> differ(replaced.get(index), rewritten.get(index), positions))
                .count();
        if (retired.isEmpty() || before.isEmpty() || after.isEmpty()) {
            return staying;
        }
        Function<SurrogateKey, VersionRow> showed = rowsOfKeys(before, retired);
        Function<SurrogateKey, VersionRow> shows = rowsOfKeys(after, retired);
        return staying
                + retired.stream()
                        .map(IssuedKey::key)
                        .filter(key -> differ(showed.apply(key), shows.apply(key), positions))
                        .count();
    }

    /** Finds the row that has a key, or else the one that it resolves to. */
    private static Function<SurrogateKey, VersionRow> rowsOfKeys(List<VersionRow> rows, List<IssuedKey> retired) {
        var resolver = new RetiredKeyResolver(retired);
        Map<SurrogateKey, VersionRow> byKey = new HashMap<>();
        for (VersionRow row : rows) {
            resolver.offer(row.surrogateKey(), row.version().validTo());
            byKey.put(row.surrogateKey(), row);
        }
        return key -> Objects.requireNonNull(byKey.get(byKey.containsKey(key) ? key : resolver.resolve(key)));
    }

    private static boolean differ(VersionRow one, VersionRow other, int[] positions) {
        return !one.version().cells().agreesWith(other.version().cells(), positions);
    }

    /** Whether the member gets its first real version, or loses its last. */
    public boolean changesWhetherReal() {
        return isReal(before) != isReal(after);
    }

    /** Whether the member has a real version afterwards. */
    public boolean leavesItReal() {
        return isReal(after);
    }

    private static boolean isReal(List<VersionRow> rows) {
        return !rows.isEmpty() && !rows.get(rows.size() - 1).version().isInferred();
    }

    public boolean writesNothing() {
        return added.isEmpty() && rewritten.isEmpty() && keys.retiring().isEmpty();
    }

    public Kind kind() {
        if (added.isEmpty() && changed == 0 && removed.isEmpty()) {
            return Kind.UNCHANGED;
        }
        if (endsAlive(before) && !endsAlive(after)) {
            return Kind.DELETED;
        }
        return before.isEmpty() || (endsAlive(after) && !endsAlive(before)) ? Kind.NEW : Kind.UPDATED;
    }

    private static boolean endsAlive(List<VersionRow> rows) {
        if (rows.isEmpty()) {
            return false;
        }
        Version last = rows.get(rows.size() - 1).version();
        return !last.isDeleted() && !last.isInferred();
    }
}
