package dev.hindsight.benchmark;

import dev.hindsight.benchmark.Extract.Mode;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.LocalDate;
import java.util.SplittableRandom;

/** The generated files for one size. Each is written when first needed, and kept for later runs. */
record Workload(int members, boolean shuffled) {

    /** Multiplying by it, modulo a smaller number, permutes the numbers below that. */
    private static final long LARGE_PRIME = 1_000_000_007;

    interface Content {
        void writeTo(Writer out) throws IOException;
    }

    Customers source() {
        return new Customers(members, shuffled);
    }

    /** The whole table on a day. */
    Extract full(int day) throws IOException {
        return new Extract(kept("full-" + day, out -> on(day).writeAll(out)), Mode.FULL, day);
    }

    /** The 1% that change on the day after the second full extract. */
    Extract incremental() throws IOException {
        Path file = kept("incremental", out -> {
            Customers source = on(2);
            source.passQuietDay();
            source.writeChanged(out);
        });
        return new Extract(file, Mode.INCREMENTAL, 3);
    }

    /** A history table with so many versions of each member, a month apart, whose keys are in no order. */
    Path historyTable(int versions) throws IOException {
        return kept("history-" + versions, out -> {
            out.write("surrogate_key,valid_from,valid_to," + Customers.HEADER + "\n");
            long rows = (long) members * versions;
            for (int version = 0; version < versions; version++) {
                LocalDate from = Extract.dateOf(1).plusMonths(version);
                String span = "," + from + "," + (version + 1 < versions ? from.plusMonths(1) : "") + ",";
                for (int id = 0; id < members; id++) {
                    out.write(((long) version * members + id) * LARGE_PRIME % rows + span + Customers.row(id, version));
                }
            }
        });
    }

    /** As many facts as members, in no order, over the first four days. A few have no member at their time. */
    Path facts() throws IOException {
        return kept("facts", out -> {
            SplittableRandom random = new SplittableRandom(members);
            out.write("sale,id,sold_on,amount\n");
            for (int sale = 1; sale <= members; sale++) {
                out.write(sale + "," + random.nextInt(members + members / 100) + ","
                        + Extract.dateOf(random.nextInt(1, 5)) + "," + random.nextInt(1000) + ".50\n");
            }
        });
    }

    /** A file that is too short-lived to keep. The next call overwrites it. */
    static Path scratch(Content content) throws IOException {
        Path file = Benchmark.FOLDER.resolve("scratch.csv");
        try (Writer out = Files.newBufferedWriter(file)) {
            content.writeTo(out);
        }
        return file;
    }

    private Customers on(int day) {
        Customers source = source();
        for (int passed = 1; passed < day; passed++) {
            source.passDay();
        }
        return source;
    }

    private Path kept(String name, Content content) throws IOException {
        Path file = Benchmark.FOLDER.resolve(members + (shuffled ? "-shuffled-" : "-") + name + ".csv");
        if (Files.notExists(file)) {
            Files.move(scratch(content), file, StandardCopyOption.ATOMIC_MOVE);
            // Otherwise the system would write it to disk during a timed step.
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
                channel.force(true);
            }
        }
        return file;
    }
}
