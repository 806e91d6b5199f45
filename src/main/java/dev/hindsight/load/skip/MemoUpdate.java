package dev.hindsight.load.skip;

import com.dynatrace.hash4j.hashing.HashValue128;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.erasure.ErasedMembers;
import dev.hindsight.store.journal.Fingerprint;
import dev.hindsight.store.journal.MemoPages;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Brings the stored memo up to a load that comes after all others of its chain.
 *
 * @param skipped the numbers of the entries that stay as they are
 */
record MemoUpdate(
        LoadInTurn load,
        Memo memo,
        BitSet skipped,
        RowHashes hashes,
        StagedBatch batch,
        Optional<MemoContext> context) {

    /** @param differences the new fingerprint of each member that differs from the memo */
    void write(ExternalSorter differences) {
        if (load.chain().stored().higher(load.position()) != null) {
            return;
        }
        var store = new MemoPages(load.turn().tables(), load.feed().id());
        long arrival = load.record().arrival();
        long newHashes = hashes.count() - batch.summary().suppressed();
        if (context.equals(memo.context()) && memo.hasRoomFor(Math.max(differences.size(), newHashes))) {
            store.append(arrival, staged(differences.sorted(), (before, after) -> !Arrays.equals(before, after)));
        } else {
            MemberCursor staged = staged(differences.sorted(), (before, after) -> !Fingerprint.isLacked(after));
            store.replace(arrival, MemberCursor.merge(memo.entries(skipped), staged), context.map(MemoContext::write));
        }
    }

    /** The new entries of the members that were not skipped, where a member's old and new entry pass the test. */
    private MemberCursor staged(MemberCursor differences, BiPredicate<byte[], byte[]> wanted) {
        MemberCursor entries = memo.entriesBut(skipped);
        Function<MemberKey, @Nullable HashValue128> rawHashes = hashes.finder(Set.copyOf(
                MemoContext.findingsOf(batch.coverage(), load.definition()).values()));
        var erased = new ErasedMembers(load.turn().tables());
        return new MemberCursor(() -> {
            for (MemberKey member; (member = MemberCursor.lowest(entries, differences)) != null; ) {
                byte[] before = Fingerprint.orLacked(entries.next(member));
                byte[] fingerprint =
                        Objects.requireNonNullElse(differences.next(member), MemoEntry.fingerprintOf(before));
                // Not even a hash may be kept of an erased value.
                boolean maySkip = Fingerprint.listsValues(fingerprint)
                        && erased.erasedColumnIds(member).isEmpty();
                byte[] after = MemoEntry.of(fingerprint, maySkip ? rawHashes.apply(member) : null);
                if (wanted.test(before, after)) {
                    return new MemberRecord(member, after);
                }
            }
            return null;
        });
    }
}
