package dev.hindsight.load.stage;

import com.dynatrace.hash4j.hashing.HashValue128;
import dev.hindsight.input.SeenRows;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.MemoryBudget;
import dev.hindsight.platform.TemporaryFile;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.BlockScanner;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.journal.Fingerprint;
import dev.hindsight.store.journal.Fingerprints;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a full load that the load before it had too. They are never parsed, sorted or compared: each stands for the
 * fingerprint that it had then. That load's fingerprints are numbered in key order, and a bit marks each that is repeated.
 */
public final class RepeatedRows implements SeenRows, AutoCloseable {
    private enum State {
        /** Until the batch has decided all the conventions that the previous one had. */
        UNDECIDED,
        SKIPPING,
        NOT_SKIPPING
    }

    private record Reading(String rules, Supplier<Set<String>> conventions) {}

    private final Optional<PreviousLoad> previous;
    private final Optional<RowContext> previousContext;
    private final UnaryOperator<String> rulesOfLayout;
    private final MemoryBudget.Claim memory;
    private final Tuning tuning;
    private final TemporaryFile file = new TemporaryFile();
    private final List<TemporaryFile.Block> fingerprints = new ArrayList<>();
    private final BitSet repeated = new BitSet();
    private Optional<Reading> reading = Optional.empty();
    private State state = State.UNDECIDED;
    private RawHashTable hashes = new RawHashTable(0);
    private long skipped;

    /** Without a previous load, or with one whose hashes would take more than so much memory, no row is skipped. */
    RepeatedRows(
            Optional<PreviousLoad> previous,
            UnaryOperator<String> rulesOfLayout,
            long maxBytes,
            MemoryBudget budget,
            Tuning tuning) {
        this.previous = previous;
        this.rulesOfLayout = rulesOfLayout;
        this.tuning = tuning;
        previousContext = previous.map(PreviousLoad::fingerprints)
                .filter(stored -> RawHashTable.bytesFor(stored.maxCount()) <= maxBytes)
                .flatMap(Fingerprints::context)
                .map(RowContext::read);
        memory = budget.claim();
    }

    @Override
    public void begin(String layout, Supplier<Set<String>> conventions) {
        String rules = rulesOfLayout.apply(layout);
        reading = Optional.of(new Reading(rules, conventions));
        if (previousContext.filter(context -> context.rules().equals(rules)).isEmpty()) {
            state = State.NOT_SKIPPING;
        }
    }

    @Override
    public boolean isUndecided() {
        return state == State.UNDECIDED;
    }

    @Override
    public boolean skips(HashValue128 rawHash) {
        if (isUndecided() && hasDecidedThePreviousConventions()) {
            state = learnHashes(previous.orElseThrow()) ? State.SKIPPING : State.NOT_SKIPPING;
        }
        int number = state == State.SKIPPING ? hashes.find(rawHash) : RawHashTable.NONE;
        if (number == RawHashTable.NONE || repeated.get(number)) {
            return false;
        }
        repeated.set(number);
        skipped++;
        return true;
    }

    @Override
    public void expect(List<HashValue128> rawHashes) {
        hashes.prefetch(rawHashes);
    }

    @Override
    public long skipped() {
        return skipped;
    }

    /** Whether the previous load's hashes were tried, and fitted fewer than half of so many rows. */
    public boolean missedMostOf(long rows) {
        return state == State.SKIPPING && skipped < rows / 2;
    }

    /**
     * Ends the reading, and makes sure that the repeated rows could have changed nothing about the others.
     *
     * @param parsed the members of the rows that were parsed
     * @return nothing for a batch whose rows have no raw hashes
     */
    Optional<RowContext> finish(Supplier<MemberCursor> parsed, ColumnCoverage coverage) {
        hashes = new RawHashTable(0);
        memory.close();
        if (skipped > 0
                && !(coverage.findings()
                                .containsAll(previousContext.orElseThrow().coverage())
                        && repeatsNoneOf(parsed.get()))) {
            throw new WholeBatchNeeded();
        }
        return reading.map(
                read -> new RowContext(read.rules(), read.conventions().get(), coverage.findings()));
    }

    /** The previous load's fingerprints of the members whose rows are repeated. */
    public MemberCursor ofRepeated() {
        return cursor(repeated::get);
    }

    /** Those of its other members, if any row is repeated. */
    public MemberCursor ofOthers() {
        return cursor(number -> !repeated.get(number));
    }

    @Override
    public void close() {
        memory.close();
        file.close();
    }

    private boolean hasDecidedThePreviousConventions() {
        return reading.isPresent()
                && reading.get()
                        .conventions()
                        .get()
                        .containsAll(previousContext.orElseThrow().conventions());
    }

    /** False if another load has the memory that they need. Parsing every row is quicker than waiting for it. */
    private boolean learnHashes(PreviousLoad load) {
        if (!memory.tryAdd(RawHashTable.bytesFor(load.fingerprints().maxCount()))) {
            return false;
        }
        hashes = new RawHashTable((int) load.fingerprints().maxCount());
        try (var neededMembers = new ExternalSorter(tuning)) {
            load.neededMembers().accept(neededMembers::add);
            MemberCursor needed = neededMembers.sorted();
            int number = 0;
            for (Iterator<byte[]> blocks = load.fingerprints().blocks(); blocks.hasNext(); ) {
                byte[] block = blocks.next();
                fingerprints.add(file.append(block));
                for (var record = new BlockScanner(block); record.next(); number++) {
                    if (Fingerprint.hasRawHash(record.payloadLength()) && !isAmong(record, needed)) {
                        hashes.put(Fingerprint.rawHashOf(record), number);
                    }
                }
            }
        }
        hashes.index();
        return true;
    }

    /** A member with a repeated row and another one has duplicates, which are settled only among parsed rows. */
    private boolean repeatsNoneOf(MemberCursor members) {
        int number = 0;
        for (TemporaryFile.Block block : fingerprints) {
            for (var record = new BlockScanner(file.read(block)); record.next(); number++) {
                if (isAmong(record, members) && repeated.get(number)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Moves the cursor up to the record's member. */
    private static boolean isAmong(BlockScanner record, MemberCursor members) {
        for (MemberKey member; (member = members.peek()) != null; members.next()) {
            int order = record.compareTo(member);
            if (order <= 0) {
                return order == 0;
            }
        }
        return false;
    }

    private MemberCursor cursor(IntPredicate wanted) {
        Iterator<TemporaryFile.Block> blocks = fingerprints.iterator();
        return new MemberCursor(new Supplier<@Nullable MemberRecord>() {
            private BlockScanner records = new BlockScanner(new byte[0]);
            private int number;

            @Override
            public @Nullable MemberRecord get() {
                while (true) {
                    while (records.next()) {
                        if (wanted.test(number++)) {
                            return records.record();
                        }
                    }
                    if (!blocks.hasNext()) {
                        return null;
                    }
                    records = new BlockScanner(file.read(blocks.next()));
                }
            }
        });
    }
}
