package dev.hindsight.load.imports;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.load.row.StagedRow;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.time.Micros;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.erasure.ErasedKeys;
import dev.hindsight.store.version.KeyOwners;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An import's surrogate keys in their own order, in which two rows with one key are neighbours. */
public final class ImportedKeyIndex {

    /** @param rowHash the same for two rows that say the same */
    private record Use(SurrogateKey key, MemberKey member, long row, long rowHash) {}

    private static final int KEYS_CHECKED_AT_ONCE = 5000;

    private final ExternalSorter uses;
    private final ByteWriter out = new ByteWriter();
    private long highest;
    private boolean hasUnknownMembers;

    ImportedKeyIndex(ExternalSorter uses) {
        this.uses = uses;
    }

    /** Keeps new keys above this one. That goes for a rejected or suppressed row's key too, since facts hold it. */
    void reserve(@Nullable SurrogateKey key) {
        highest = Math.max(highest, key == null ? 0 : key.value());
    }

    void add(MemberKey member, StagedRow row) {
        StagedRow.Timing timing = row.timed();
        SurrogateKey key = timing.importedKey();
        if (key != null) {
            long rowHash = Hashing.xxh3_64().hashBytesToLong(row.statement())
                    + (timing.end() == null ? 0 : Micros.of(timing.end().at()));
            add(new Use(key, member, row.number(), rowHash));
        }
    }

    /** Adds the key of a row that stands for no member. */
    void addUnknownMember(SurrogateKey key, long row) {
        hasUnknownMembers = true;
        add(new Use(key, RejectedRows.NOBODY, row, 0));
    }

    private void add(Use use) {
        out.varint(use.key().value())
                .sized(use.member().bytes())
                .varint(use.row())
                .int64(use.rowHash());
        uses.add(new MemberRecord(KeyCodec.encode(List.of(use.key().value())), out.drain()));
    }

    public Iterator<SurrogateKey> ofUnknownMembers() {
        if (!hasUnknownMembers) {
            return Collections.emptyIterator();
        }
        return uses.sorted().stream()
                .map(record -> read(record.payload()))
                .filter(use -> use.member().equals(RejectedRows.NOBODY))
                .map(Use::key)
                .iterator();
    }

    /** Hands over all the keys, some at a time. */
    public void forAll(Consumer<List<SurrogateKey>> keys) {
        List<SurrogateKey> some = new ArrayList<>();
        MemberCursor cursor = uses.sorted();
        for (MemberRecord record; (record = cursor.next()) != null; ) {
            some.add(read(record.payload()).key());
            if (some.size() == KEYS_CHECKED_AT_ONCE || cursor.peek() == null) {
                keys.accept(some);
                some = new ArrayList<>();
            }
        }
    }

    /** The highest key, or 0 if none is above that. */
    public long highest() {
        return highest;
    }

    /**
     * The members that have a key that is another row's too, or that was issued to another member. Each comes with the
     * fault of one of its rows. The search stops once there are enough to refuse the load.
     *
     * @throws Problem if the key is that of an unknown member, whose row cannot be set aside
     */
    public Map<MemberKey, RowError> conflicts(LoadInTurn load) {
        int limit = load.settings().maxRejects() + Problem.MAX_ERRORS;
        Map<MemberKey, RowError> conflicts = new HashMap<>();
        List<Use> unchecked = new ArrayList<>();
        MemberCursor cursor = uses.sorted();
        for (MemberRecord record; conflicts.size() < limit && (record = cursor.next()) != null; ) {
            Use first = read(record.payload());
            for (byte[] next; conflicts.size() < limit && (next = cursor.next(record.member())) != null; ) {
                Use other = read(next);
                if (!other.member().equals(first.member()) || other.rowHash() != first.rowHash()) {
                    conflicts.putIfAbsent(first.member(), shared(first, other));
                    conflicts.putIfAbsent(other.member(), shared(other, first));
                }
            }
            unchecked.add(first);
            if (unchecked.size() == KEYS_CHECKED_AT_ONCE || cursor.peek() == null) {
                Set<SurrogateKey> taken =
                        takenByOthers(load.turn(), unchecked.stream().collect(Collectors.toMap(Use::key, Use::member)));
                unchecked.stream()
                        .filter(use -> taken.contains(use.key()))
                        .forEach(
                                use -> conflicts.putIfAbsent(
                                        use.member(),
                                        error(
                                                use,
                                                "This surrogate key was issued to another member, and a key never changes its member. Import into a new dimension, before any other load.")));
                unchecked.clear();
            }
        }
        RowError ofUnknownMember = conflicts.get(RejectedRows.NOBODY);
        if (ofUnknownMember != null) {
            throw new Problem(ErrorCode.KEY_CONFLICT, ofUnknownMember.describe(), List.of(ofUnknownMember));
        }
        return conflicts;
    }

    private static Set<SurrogateKey> takenByOthers(Turn turn, Map<SurrogateKey, MemberKey> claims) {
        // Before its first load a dimension has issued no keys, and has no index to look for them in.
        if (!turn.dimension().isPopulated()) {
            return Set.of();
        }
        Set<SurrogateKey> taken = new HashSet<>(new ErasedKeys(turn.tables()).ofOthers(claims));
        new KeyOwners(turn.tables()).of(claims.keySet()).forEach((key, owner) -> {
            if (!owner.equals(claims.get(key))) {
                taken.add(key);
            }
        });
        return taken;
    }

    private static Use read(byte[] payload) {
        var in = new ByteReader(payload);
        return new Use(new SurrogateKey(in.varint()), new MemberKey(in.sized()), in.varint(), in.int64());
    }

    private static RowError shared(Use use, Use other) {
        return error(
                use,
                "Row " + other.row()
                        + " is different, and has this surrogate key too. Check that surrogateKeyColumn names the key of a version, not that of a member.");
    }

    private static RowError error(Use use, String message) {
        return new RowError(use.row(), null, Long.toString(use.key().value()), message);
    }
}
