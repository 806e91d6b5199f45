package dev.hindsight.cli.load;

import dev.hindsight.cli.client.InputFile;
import dev.hindsight.cli.terminal.Failure;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.time.NameDates;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;

/** One file, and the parameters of its load. */
public record FileLoad(InputFile file, SortedMap<String, List<String>> parameters) {

    /**
     * A load that succeeded would have stored the same under any other value of these. So a command can be run again with
     * one of them added for a refused file, or with the next attempt's label, and still skips the files before it.
     */
    private static final Set<String> NO_PART_OF_IDENTITY =
            Set.of("label", "maxRejects", "unknown", "allowMassDelete", "allowMassUpdate", "allowFuture");

    /** The file's name gives the date and the label, unless options do. */
    public static FileLoad of(InputFile file, Map<String, List<String>> options) {
        var parameters = new TreeMap<>(options);
        if (!parameters.containsKey("effectiveAt")) {
            dateInName(file).ifPresent(date -> parameters.put("effectiveAt", List.of(date)));
        }
        parameters.putIfAbsent("label", List.of(file.name()));
        return new FileLoad(file, parameters);
    }

    private static Optional<String> dateInName(InputFile file) {
        try {
            return NameDates.in(file.name());
        } catch (Problem unclear) {
            throw new Failure.WrongUsage(unclear.getMessage()
                    + " Rename the file with one date such as 2023-11-05, or give its date with --effective-at.");
        }
    }

    String label() {
        return parameter("label").orElseThrow();
    }

    boolean isDated() {
        return parameter("effectiveAt")
                .filter(time -> !time.equalsIgnoreCase("now"))
                .isPresent();
    }

    /** A file with no date speaks of when it was written, so tomorrow's extract is another load even if it is equal. */
    String identity() {
        var meaningful = new TreeMap<>(parameters);
        meaningful.keySet().removeAll(NO_PART_OF_IDENTITY);
        return DigestUtils.sha256Hex(file.sha256()
                + file.charset()
                + file.mediaType().orElse("")
                + meaningful
                + (isDated() ? "" : file.modified()));
    }

    private Optional<String> parameter(String name) {
        return Optional.ofNullable(parameters.get(name)).map(values -> values.get(0));
    }
}
