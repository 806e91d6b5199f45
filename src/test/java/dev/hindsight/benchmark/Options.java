package dev.hindsight.benchmark;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.DefaultApplicationArguments;

/** The command line. */
record Options(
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
            "loads", "revert", "import", "parquet", "feeds", "events", "changes", "facts", "targets", "latency", "year",
            "scale");

    private static final List<String> NAMES =
            List.of("members", "repeats", "days", "shuffled", "jvm", "url", "username", "password");

    static final String USAGE = """
            scripts/benchmark [measure ...] [option ...]

            Measures, by default all:
              loads      a first full load, a second, and an incremental one, against SQL
              revert     reverting the second load, and the second load arriving late
              import     a history table of five versions a member, against a first load
              parquet    a first load, a daily load and an export as Parquet, against CSV
              feeds      one of 100 feeds' daily loads, against a dimension of its own
              events     Debezium's change events, one at a time and in batches of 1,000
              changes    the change feed, rekeys and an old revision by key, against a hundredth of the members
              facts      lookups of as many facts as members, and star joins, against SQL
              targets    a target's daily update, against a COPY of the whole table
              latency    one member as of a time, and a one-row load, against 1,000 members
              year       a year of daily loads at a tenth of the members, and its storage
              scale      ten times the members

            Options:
              --members=1000000
              --repeats=3      figures are medians of so many
              --days=365       the length of the year
              --shuffled       files that are not in key order
              --jvm=OPTION     for the service, repeatable: --jvm=-XX:StartFlightRecording=filename=target/load.jfr
              --url=JDBC_URL   with --username and --password, instead of the embedded PostgreSQL;
                               the role must be allowed to CHECKPOINT (GRANT pg_checkpoint)

            Generated files, the service's log and the results stay in target/benchmark.
            """;

    /** Throws the usage as its message for anything that it does not know, such as {@code --help}. */
    static Options parse(String[] words) {
        ApplicationArguments line = new DefaultApplicationArguments(words);
        if (!MEASURES.containsAll(line.getNonOptionArgs()) || !NAMES.containsAll(line.getOptionNames())) {
            throw new IllegalArgumentException(USAGE);
        }
        Options options = new Options(
                line.getNonOptionArgs().isEmpty() ? MEASURES : line.getNonOptionArgs(),
                Integer.parseInt(value(line, "members", "1000000")),
                Integer.parseInt(value(line, "repeats", "3")),
                Integer.parseInt(value(line, "days", "365")),
                line.containsOption("shuffled"),
                Objects.requireNonNullElse(line.getOptionValues("jvm"), List.of()),
                line.containsOption("url") ? value(line, "url", "") : null,
                value(line, "username", "postgres"),
                value(line, "password", ""));
        if (options.members < 1000 || options.repeats < 1 || options.days <= options.repeats) {
            throw new IllegalArgumentException("Give at least 1,000 members, one repeat, and more days than repeats.");
        }
        return options;
    }

    private static String value(ApplicationArguments line, String name, String otherwise) {
        List<String> values = line.getOptionValues(name);
        return values == null || values.isEmpty() ? otherwise : values.get(values.size() - 1);
    }
}
