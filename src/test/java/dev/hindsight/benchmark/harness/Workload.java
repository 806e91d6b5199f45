package dev.hindsight.benchmark.harness;

import dev.hindsight.benchmark.harness.Extract.Mode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.LocalDate;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.function.IOConsumer;

/** The generated files for one size. Each is written when first needed, and kept for later runs. */
public record Workload(int members, boolean shuffled) {

    /** Multiplying by it, modulo a smaller number, permutes the numbers below that. */
    private static final long LARGE_PRIME = 1_000_000_007;

    public interface Content {
        void writeTo(Writer out) throws IOException;
    }

    public Customers source() {
        return new Customers(members, shuffled);
    }

    public Workload inOtherOrder() {
        return new Workload(members, !shuffled);
    }

    public String order() {
        return shuffled ? "shuffled" : "in key order";
    }

    /** The whole table on a day. */
    public Extract full(int day) throws IOException {
        return new Extract(kept("full-" + day, out -> on(day).writeAll(out)), Mode.FULL, day);
    }

    /** That day's table, with the time of the extract as its second field. */
    public Extract stamped(int day) throws IOException {
        Path plain = full(day).file();
        Path file = kept("stamped-" + day, out -> {
            try (BufferedReader lines = Files.newBufferedReader(plain)) {
                String stamp = "extracted_at";
                for (String line; (line = lines.readLine()) != null; stamp = Extract.dateOf(day) + "T02:00:00Z") {
                    out.write(line.replaceFirst(",", "," + stamp + ",") + "\n");
                }
            }
        });
        return new Extract(file, Mode.FULL, day);
    }

    /** The 1% that change on the day after the second full extract. */
    public Extract incremental() throws IOException {
        return incremental(2, 3);
    }

    /** The 1% that change on a day, when every day since the last full extract was as quiet. */
    public Extract incremental(int lastFullDay, int day) throws IOException {
        Path file = kept("incremental-" + lastFullDay + "-" + day, out -> {
            Customers source = on(lastFullDay);
            for (int passed = lastFullDay; passed < day; passed++) {
                source.passQuietDay();
            }
            source.writeChanged(out);
        });
        return new Extract(file, Mode.INCREMENTAL, day);
    }

    public static Path gzipped(Extract extract) throws IOException {
        return keptAt(Path.of(extract.file() + ".gz"), draft -> {
            try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(draft), 1 << 16)) {
                Files.copy(extract.file(), out);
            }
        });
    }

    public static Path asParquet(Extract extract) throws IOException {
        return keptAt(Path.of(extract.file() + ".parquet"), draft -> DuckDb.writeParquet(extract.file(), draft));
    }

    /** A history table with so many versions of each member, a month apart, whose keys are in no order. */
    public Path historyTable(int versions) throws IOException {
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
    public Path facts() throws IOException {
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
    public static Path scratch(Content content) throws IOException {
        Path file = Bench.FOLDER.resolve("scratch.csv");
        write(file, content);
        return file;
    }

    /** A short-lived CSV file with a row for each id. */
    public static Path scratch(String header, IntStream ids, IntFunction<String> row) throws IOException {
        return scratch(out -> {
            out.write(header + "\n");
            for (int id : ids.toArray()) {
                out.write(row.apply(id) + "\n");
            }
        });
    }

    private static void write(Path file, Content content) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            content.writeTo(out);
        }
    }

    private Customers on(int day) {
        Customers source = source();
        for (int passed = 1; passed < day; passed++) {
            source.passDay();
        }
        return source;
    }

    private Path kept(String name, Content content) throws IOException {
        Path file = folder().resolve(members + (shuffled ? "-shuffled-" : "-") + name + ".csv");
        return keptAt(file, draft -> write(draft, content));
    }

    /** It is named after a sample of the rows, so that the files of a changed generator are not taken for these. */
    private static Path folder() throws IOException {
        var sample = new StringWriter();
        new Workload(1000, true).on(3).writeAll(sample);
        return Files.createDirectories(Bench.FOLDER.resolve(
                "files-" + Integer.toHexString(sample.toString().hashCode())));
    }

    private static Path keptAt(Path file, IOConsumer<Path> writer) throws IOException {
        if (Files.notExists(file)) {
            Path draft = file.resolveSibling("draft");
            writer.accept(draft);
            // Otherwise the system would write it to disk during a timed step.
            try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                channel.force(true);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return file;
    }
}
