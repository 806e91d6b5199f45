package dev.hindsight.benchmark;

import dev.hindsight.benchmark.Extract.Mode;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.SplittableRandom;

/** The generated files for one size. Each is written when first needed, and kept for later runs. */
record Workload(int members, boolean shuffled) {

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
