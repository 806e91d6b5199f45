package dev.hindsight.benchmark.harness;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.DefaultApplicationArguments;

/** The command line. */
public record Options(
        List<String> measures,
        int members,
        int repeats,
        int days,
        boolean shuffled,
        List<String> jvmOptions,
        @Nullable String url,
        String username,
        String password) {

    static final List<String> MEASURES = List.of(
            "loads",
            "formats",
            "events",
            "overwrites",
            "deep",
            "clients",
            "nights",
            "import",
            "forgetting",
            "type-6",
            "erasing",
            "parquet",
            "feeds",
            "changes",
            "facts",
            "merges",
            "references",
            "targets",
            "iceberg",
            "mending",
            "latency",
            "status",
            "year",
            "scale");

    private static final List<String> NAMES =
            List.of("members", "repeats", "days", "shuffled", "jvm", "url", "username", "password");

    static final String USAGE = """
            scripts/benchmark [measure ...] [option ...]

            Measures, by default all:
              loads      first, daily and incremental loads, against SQL, DuckDB and a bare COPY
              formats    daily loads pulled from PostgreSQL, as Parquet and as gzipped CSV, against SQL
              events     Debezium's change events, one at a time and in batches of 1,000
              overwrites a year in which a Type 1 column changes daily for all of a fiftieth of the members
              deep       a Type 1 change of a member with 100,000 versions, against a Type 2 change
              clients    one member as of a time with eight clients, against pgbench, which must be on the PATH
              nights     an ignored column that always differs, a rerun, a revert and a late day, against an ordinary night
              import     a history table of five versions a member, against a first load
              forgetting a first horizon on that history, against its import, and daily steps
              type-6     the same where a column is of Type 6, at a quarter of the members
              erasing    erasing a tenth of the members, against a load of them, and other loads before and after
              parquet    a first load and an export as Parquet, against CSV
              feeds      one of 100 feeds' daily loads, against a dimension of its own
              changes    the change feed, rekeys and an old revision by key, against a hundredth of the members
              facts      lookups of as many facts as members, and star joins, against SQL
              merges     merges of a fifth of the members, a long chain, a large group, and lookups by e-mail address
              references followed columns against values in the file, renames of parents, and a hierarchy's export
              targets    a target's daily update, against a COPY of the whole table
              iceberg    runs of Iceberg targets in a folder, against a Parquet export
              mending    a target's facts, ten a member: mended after a daily load, and all checked, against SQL
              latency    one member as of a time, and a one-row load, against 1,000 members
              status     the status of 300 dimensions
              year       a year of daily loads at a tenth of the members, and its storage
              scale      thirty times the members, once

            Options:
              --members=1000000
              --repeats=7      figures are medians of so many; of daily loads, so many days in a row
              --days=365       the length of the year
              --shuffled       files that are not in key order; loads has daily loads in both orders anyway
              --jvm=OPTION     for the service, repeatable: --jvm=-XX:StartFlightRecording=filename=target/load.jfr
              --url=JDBC_URL   with --username and --password, instead of the embedded PostgreSQL;
                               the role must be allowed to CHECKPOINT (GRANT pg_checkpoint)

            Generated files, the service's log and the results stay in target/benchmark.
            """;

    /** Throws the usage as its message for anything that it does not know, such as {@code --help}. */
    public static Options parse(String[] words) {
        ApplicationArguments line = new DefaultApplicationArguments(words);
        if (!MEASURES.containsAll(line.getNonOptionArgs()) || !NAMES.containsAll(line.getOptionNames())) {
            throw new IllegalArgumentException(USAGE);
        }
        Options options = new Options(
                line.getNonOptionArgs().isEmpty() ? MEASURES : line.getNonOptionArgs(),
                Integer.parseInt(value(line, "members", "1000000")),
                Integer.parseInt(value(line, "repeats", "7")),
                Integer.parseInt(value(line, "days", "365")),
                line.containsOption("shuffled"),
                Objects.requireNonNullElse(line.getOptionValues("jvm"), List.of()),
                line.containsOption("url") ? value(line, "url", "") : null,
                value(line, "username", "postgres"),
                value(line, "password", ""));
        if (options.members < 1000 || options.repeats < 1 || options.days <= 3 * options.repeats) {
            throw new IllegalArgumentException(
                    "Give at least 1,000 members, one repeat, and over three days for each repeat.");
        }
        return options;
    }

    private static String value(ApplicationArguments line, String name, String otherwise) {
        List<String> values = line.getOptionValues(name);
        return values == null || values.isEmpty() ? otherwise : values.get(values.size() - 1);
    }
}
