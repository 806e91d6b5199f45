package dev.hindsight.load.stage;

import com.dynatrace.hash4j.hashing.HashValue128;
import dev.hindsight.input.KnownLines;
import dev.hindsight.model.MemberKey;
import dev.hindsight.platform.MemoryBudget;
import dev.hindsight.platform.TemporaryFile;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.BlockScanner;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.Fingerprint;
import dev.hindsight.store.Fingerprints;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The lines of a full load that the load before it had too. They are never parsed, sorted or compared: each stands for the
 * fingerprint that it had then. That load's fingerprints are numbered in key order, and a bit marks each that is repeated.
 */
public final class RepeatedLines implements KnownLines, AutoCloseable {
    private final Optional<PreviousLoad> previous;
    private final Optional<LineContext> previousContext;
    private final Function<KnownLines.Reading, String> rules;
    private final MemoryBudget.Claim memory;
    private final Tuning tuning;
    private final TemporaryFile file = new TemporaryFile();
    private final List<TemporaryFile.Block> fingerprints = new ArrayList<>();
    private final BitSet repeated = new BitSet();
    private LineTable lines = new LineTable(0);
    private long count;

    /** Without a previous load, or with one whose lines would take more than so much memory, no line is known. */
    RepeatedLines(
            Optional<PreviousLoad> previous,
            Function<KnownLines.Reading, String> rules,
            long maxBytes,
            MemoryBudget budget,
            Tuning tuning) {
        this.previous = previous;
        this.rules = rules;
        this.tuning = tuning;
        previousContext = previous.map(PreviousLoad::fingerprints)
                .filter(stored -> LineTable.bytesFor(stored.maxCount()) <= maxBytes)
                .flatMap(Fingerprints::reading)
                .map(LineContext::read);
        memory = budget.claim();
    }

    @Override
    public Fit fit(KnownLines.Reading reading) {
        if (previousContext.isEmpty()) {
            return Fit.NO;
        } else if (!reading.conventions().containsAll(previousContext.get().conventions())) {
            return Fit.NOT_YET;
        } else if (!previousContext.get().rules().equals(rules.apply(reading))) {
            return Fit.NO;
        }
        learnLines(previous.orElseThrow());
        return Fit.YES;
    }

    @Override
    public boolean take(HashValue128 line) {
        int number = lines.find(line);
        if (number == LineTable.NONE || repeated.get(number)) {
            return false;
        }
        repeated.set(number);
        count++;
        return true;
    }

    /**
     * Ends the reading, and makes sure that the repeated lines could have changed nothing about the others.
     *
     * @param parsed the members of the rows that were parsed
     */
    void finish(Supplier<MemberCursor> parsed, ColumnCoverage coverage) {
        lines = new LineTable(0);
        memory.close();
        if (count > 0
                && !(coverage.findings()
                                .containsAll(previousContext.orElseThrow().coverage())
                        && repeatsNoneOf(parsed.get()))) {
            throw new WholeFileNeeded();
        }
    }

    public long count() {
        return count;
    }

    /** The previous load's fingerprints of the members whose lines are repeated. */
    public MemberCursor ofRepeated() {
        return cursor(repeated::get);
    }

    /** Those of its other members, if any line is repeated. */
    public MemberCursor ofOthers() {
        return cursor(number -> !repeated.get(number));
    }

    @Override
    public void close() {
        memory.close();
        file.close();
    }

    private void learnLines(PreviousLoad load) {
        memory.add(LineTable.bytesFor(load.fingerprints().maxCount()));
        lines = new LineTable((int) load.fingerprints().maxCount());
        try (var neededMembers = new ExternalSorter(tuning)) {
            load.neededMembers().accept(neededMembers::add);
            MemberCursor needed = neededMembers.sorted();
            int number = 0;
            for (Iterator<byte[]> blocks = load.fingerprints().blocks(); blocks.hasNext(); ) {
                byte[] block = blocks.next();
                fingerprints.add(file.append(block));
                for (var record = new BlockScanner(block); record.next(); number++) {
                    if (Fingerprint.hasLine(record.payloadLength()) && !isAmong(record, needed)) {
                        lines.put(Fingerprint.lineOf(record), number);
                    }
                }
            }
        }
        lines.index();
    }

    /** A member with a repeated line and another one has duplicates, which are settled only among parsed rows. */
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
