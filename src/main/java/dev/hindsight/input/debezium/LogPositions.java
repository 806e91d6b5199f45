package dev.hindsight.input.debezium;

import dev.hindsight.model.value.Sequence;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where an event stands in its database's log, as a sequence such as {@code 10:4:0:1}. Parts are compared in turn, and a
 * shorter sequence comes before a longer one that starts with it. A snapshot's rows use that to come before the changes
 * that are logged at the position where the snapshot was taken.
 */
final class LogPositions {

    /** A change of key is a delete and a create at one position. The delete comes first. */
    enum Step {
        DELETE,
        UPSERT
    }

    private static final Pattern DECIMAL = Pattern.compile("[0-9]{1,40}");
    private static final Pattern HEX = Pattern.compile("[0-9A-Fa-f]{1,128}");
    private static final Pattern COMMIT_AND_CHANGE = Pattern.compile("\\[\\s*\"?(\\w+)\"?\\s*,\\s*\"?(\\w+)\"?\\s*]");

    private LogPositions() {}

    /** Gives null if the connector is not one of those known here, or if the event lacks its position. */
    static @Nullable String of(ChangeEvent event, Step step) {
        Position position = position(event, step);
        Instant readAt = position.readAt();
        return position.parts().isEmpty()
                ? null
                : String.join(":", position.parts()) + (readAt == null ? "" : "@" + readAt.toEpochMilli());
    }

    /** The position by which a change is compared with the others of its transaction, or else its place in the batch. */
    static Sequence withinStream(ChangeEvent event) {
        List<String> parts = position(event, Step.DELETE).parts();
        return Sequence.of(
                parts.isEmpty()
                        ? List.of(BigInteger.valueOf(event.number()))
                        : parts.stream().map(BigInteger::new).toList());
    }

    private static Position position(ChangeEvent event, Step step) {
        String stepPart = step == Step.DELETE ? "0" : "1";
        return switch (event.source().connector()) {
            case "postgresql" -> inWriteAheadLog(event, stepPart);
            case "mysql", "mariadb" -> inBinlog(event, stepPart);
            case "sqlserver" -> inChangeTable(event, stepPart);
            case "oracle" -> inRedoLog(event, stepPart);
            default -> Position.of();
        };
    }

    /**
     * Transactions come in order of commit, which {@code lsn} does not follow: an insert is logged before it waits for
     * the delete of its key. So the commit before the event's own transaction, which is in {@code sequence}, leads.
     * A snapshot that starts a stream has no such commit. Nor has the first transaction after it, which may have written
     * its rows before the snapshot's position. Only the times at which they were read tell those two apart.
     */
    private static Position inWriteAheadLog(ChangeEvent event, String step) {
        Matcher pair = COMMIT_AND_CHANGE.matcher(event.source().text("sequence"));
        boolean paired = pair.matches();
        String lastCommit = paired ? decimal(pair.group(1)) : null;
        String change = decimal(paired ? pair.group(2) : event.source().text("lsn"));
        boolean startsStream = paired && (lastCommit == null || isSnapshotPast(lastCommit, change, event));
        String transaction = lastCommit == null || startsStream ? change : lastCommit;
        Position position = event.isSnapshot() ? Position.of(transaction) : Position.of(transaction, change, step);
        return startsStream ? new Position(position.parts(), event.readTime()) : position;
    }

    /** A connector that takes a whole snapshot once more may still name a commit of its earlier stream. */
    private static boolean isSnapshotPast(String lastCommit, @Nullable String position, ChangeEvent event) {
        return event.isSnapshot()
                && event.source().isSnapshot()
                && !event.source().text("snapshot").equals("incremental")
                && position != null
                && new BigInteger(position).compareTo(new BigInteger(lastCommit)) > 0;
    }

    /** Files are numbered after their last dot, and one logged event can hold many rows. */
    private static Position inBinlog(ChangeEvent event, String step) {
        EventSource source = event.source();
        String file = source.text("file");
        String fileNumber = decimal(file.substring(file.lastIndexOf('.') + 1));
        String offset = decimal(source.text("pos"));
        return event.isSnapshot()
                ? Position.of(fileNumber, offset)
                : Position.of(fileNumber, offset, decimal(source.text("row")), step);
    }

    private static Position inChangeTable(ChangeEvent event, String step) {
        EventSource source = event.source();
        String commit = hex(source.text("commit_lsn"));
        return event.isSnapshot()
                ? Position.of(commit)
                : Position.of(commit, hex(source.text("change_lsn")), decimal(source.text("event_serial_no")), step);
    }

    /** Several changes share an SCN. What tells them apart depends on the connector's adapter and version. */
    private static Position inRedoLog(ChangeEvent event, String step) {
        EventSource source = event.source();
        String change = decimal(source.text("scn"));
        String commit = decimal(source.text("commit_scn"));
        String transaction = commit != null ? commit : change;
        if (event.isSnapshot()) {
            return Position.of(transaction);
        }
        String counted = decimal(source.text("txSeq"));
        String exact = counted != null ? counted : hex(source.text("lcr_position"));
        return exact != null
                ? Position.of(transaction, change, exact, step)
                : Position.of(transaction, change, hex(source.text("rs_id")), decimal(source.text("ssn")));
    }

    private static @Nullable String decimal(String text) {
        return DECIMAL.matcher(text).matches() ? text : null;
    }

    /** Groups of a fixed width, such as {@code 00000027:00000758:0005} or {@code 0x000012.00000345.0010}, are one number. */
    private static @Nullable String hex(String text) {
        String digits = text.strip().replace("0x", "").replace(":", "").replace(".", "");
        return HEX.matcher(digits).matches() ? new BigInteger(digits, 16).toString() : null;
    }

    /** @param readAt when the connector read the event, where the parts alone cannot order it */
    private record Position(List<String> parts, @Nullable Instant readAt) {

        /** Takes the parts up to the first that is not known, since a finer part means nothing without a coarser one. */
        static Position of(@Nullable String... parts) {
            return new Position(Arrays.stream(parts).takeWhile(Objects::nonNull).toList(), null);
        }
    }
}
