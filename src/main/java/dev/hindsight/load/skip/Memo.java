package dev.hindsight.load.skip;

import dev.hindsight.history.ledger.Position;
import dev.hindsight.load.full.Baseline;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.BackgroundSteps;
import dev.hindsight.platform.TemporaryFile;
import dev.hindsight.platform.sort.BlockScanner;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.journal.Fingerprint;
import dev.hindsight.store.journal.MemoPages;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link MemoEntry} for each member of the load that a new one is compared with, numbered in key order. The stored memo has
 * the feed's last few full loads. For any other, the members that differ from the nearest of those come from the journal, with no
 * raw hash. So a late day costs at most its distance from the last one.
 */
final class Memo {

    /** The stored memo is written anew once it has more than one difference for this many members. */
    private static final int MEMBERS_PER_DIFFERENCE = 5;

    private static final int MAX_PAGES_OF_DIFFERENCES = 100;
    private static final int BLOCK_BYTES = 256 * 1024;

    private final List<MemoPages.Page> whole;
    private final List<MemoPages.Page> differences;
    private final boolean isAsStored;
    private final TemporaryFile file = new TemporaryFile();
    private final List<TemporaryFile.Block> blocks = new ArrayList<>();
    private final ByteWriter block = new ByteWriter();
    private int size;

    Memo(LoadInTurn load, Baseline baseline) {
        load.own(file);
        var store = new MemoPages(load.turn().tables(), load.feed().id());
        List<MemoPages.Page> pages = baseline.storedBefore().isEmpty() ? List.of() : store.pages();
        whole = pages.stream()
                .filter(page -> page.arrival() == pages.get(0).arrival())
                .toList();
        Function<MemoPages.Page, Position> loadOf = page -> load.chain().positionOf(page.arrival());
        differences = pages.stream()
                .skip(whole.size())
                .takeWhile(page -> loadOf.apply(page).compareTo(load.position()) < 0)
                .toList();
        Optional<Position> stored = Stream.concat(whole.stream(), differences.stream())
                .reduce((earlier, later) -> later)
                .map(loadOf);
        isAsStored = stored.isPresent() && stored.equals(baseline.storedBefore());

        ExternalSorter later = load.newSorter();
        differences.stream()
                .map(store::content)
                .forEach(page ->
                        MemberCursor.ofBlocks(List.of(page).iterator()).stream().forEach(later::add));
        MemberCursor changes =
                MemberCursor.merge(later.sorted(), baseline.fingerprints().changes(stored, baseline.storedBefore()));
        try (var overlays = new BackgroundSteps()) {
            whole.stream().map(store::content).forEach(page -> overlays.add(() -> overlay(page, changes), page.length));
            overlays.await();
        }
        while (changes.peek() != null) {
            addLastChange(changes);
        }
        blocks.add(file.append(block.drain()));
    }

    int size() {
        return size;
    }

    /** Empty if no entry has a raw hash. */
    Optional<MemoContext> context() {
        return whole.stream().findFirst().map(MemoPages.Page::context).map(MemoContext::read);
    }

    /** Whether this many further differences can be appended to the stored memo. If not, it has to be written anew. */
    boolean hasRoomFor(long more) {
        return isAsStored
                && differences.size() < MAX_PAGES_OF_DIFFERENCES
                && (recordsIn(differences) + more) * MEMBERS_PER_DIFFERENCE <= recordsIn(whole);
    }

    /** Shows each entry with its number. */
    void forEach(ObjIntConsumer<BlockScanner> reader) {
        int number = 0;
        for (TemporaryFile.Block next : blocks) {
            for (var entry = new BlockScanner(file.read(next)); entry.next(); number++) {
                reader.accept(entry, number);
            }
        }
    }

    MemberCursor entries(BitSet numbers) {
        return numbers.isEmpty() ? MemberCursor.empty() : entries(numbers::get);
    }

    MemberCursor entriesBut(BitSet numbers) {
        return entries(number -> !numbers.get(number));
    }

    private MemberCursor entries(IntPredicate wanted) {
        Iterator<TemporaryFile.Block> unread = blocks.iterator();
        return new MemberCursor(new Supplier<@Nullable MemberRecord>() {
            private BlockScanner entry = new BlockScanner(new byte[0]);
            private int number;

            @Override
            public @Nullable MemberRecord get() {
                while (true) {
                    while (entry.next()) {
                        if (wanted.test(number++)) {
                            return entry.record();
                        }
                    }
                    if (!unread.hasNext()) {
                        return null;
                    }
                    entry = new BlockScanner(file.read(unread.next()));
                }
            }
        });
    }

    private void overlay(byte[] page, MemberCursor changes) {
        for (var entry = new BlockScanner(page); entry.next(); ) {
            int order = -1;
            for (MemberKey changed; (changed = changes.peek()) != null && (order = entry.compareTo(changed)) > 0; ) {
                addLastChange(changes);
            }
            if (order != 0) {
                entry.copyTo(block);
                countEntry();
            }
        }
    }

    private void addLastChange(MemberCursor changes) {
        MemberRecord last = Objects.requireNonNull(changes.next());
        while (last.member().equals(changes.peek())) {
            last = Objects.requireNonNull(changes.next());
        }
        if (!Fingerprint.isLacked(last.payload())) {
            last.write(block);
            countEntry();
        }
    }

    private void countEntry() {
        size++;
        if (block.size() >= BLOCK_BYTES) {
            blocks.add(file.append(block.drain()));
        }
    }

    private static long recordsIn(List<MemoPages.Page> pages) {
        return pages.stream().mapToLong(MemoPages.Page::records).sum();
    }
}
