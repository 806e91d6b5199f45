package dev.hindsight.remote.read;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Tells what a DATETIME that MariaDB or MySQL has computed stands for. From a TIMESTAMP, as in
 * {@code coalesce(changed_at, now())}, it is an instant shown in the session's zone. From a DATETIME it is a reading of
 * the dimension's clock. Both have one type, and a stock server knows no zones by name. So the values are summed up in
 * two zones a minute apart: instants move by that minute, and the others stay.
 */
record ComputedTimes(RemoteSession session, RemoteSql query, List<ResultField> fields, RemoteRows.Reader reader) {

    /** The zone can change which rows a query gives, so rows are summed in groups, and only equal groups compared. */
    private record Group(long number, long rows, long keyChecksum) {}

    private static final int GROUPS = 16_384;
    private static final int SHIFT_SECONDS = 60;

    /** The names of the fields that hold instants. A query that converts zones itself is taken at its word. */
    Set<String> instantsAmong(List<ResultField> times) throws SQLException {
        Set<String> instants = new HashSet<>();
        if (times.isEmpty()
                || reader.zone().normalized().equals(ZoneOffset.UTC)
                || query.text().toLowerCase(Locale.ROOT).contains("convert_tz")) {
            return instants;
        }
        // Stops the session's clock, so that now() gives one instant.
        session.executePlain("set timestamp = unix_timestamp(now(6))");
        for (ResultField time : times) {
            if (movesWithTheZone(time)) {
                instants.add(time.name());
            }
        }
        return instants;
    }

    /** Leaves the session in UTC. */
    private boolean movesWithTheZone(ResultField time) throws SQLException {
        Map<Group, BigDecimal> shifted =
                sums(time, ZoneOffset.ofTotalSeconds(SHIFT_SECONDS).getId());
        Map<Group, BigDecimal> inUtc = sums(time, "+00:00");
        Set<Double> moves = new HashSet<>();
        inUtc.forEach((group, sum) -> {
            BigDecimal other = shifted.get(group);
            if (other != null) {
                moves.add(other.subtract(sum).doubleValue() / group.rows());
            }
        });
        if (inUtc.isEmpty() || moves.equals(Set.of(0.0))) {
            return false;
        } else if (moves.equals(Set.of((double) SHIFT_SECONDS))) {
            return true;
        }
        throw ErrorCode.INVALID_DEFINITION.problem("The source computes " + Excerpt.quoted(time.name())
                + " in a way that does not show whether it is in UTC, as a TIMESTAMP is, or in the dimension's zone, as"
                + " a DATETIME is. Compute it from columns of one of these types, or bring each TIMESTAMP from '+00:00'"
                + " into the dimension's zone with CONVERT_TZ in a query.");
    }

    private Map<Group, BigDecimal> sums(ResultField time, String offset) throws SQLException {
        List<ResultField> key = fields.stream()
                .filter(reader.isKey())
                .filter(field -> !field.isDateOrTimestamp())
                .toList();
        String checksum = key.isEmpty() ? "crc32('')" : "crc32(concat_ws(',', " + session.namesOf(key) + "))";
        String seconds = "to_seconds(" + session.quote(time.name()) + ")";
        RemoteSql grouped = query.selecting(
                        "%1$s %% %2$d, count(*), bit_xor(%1$s), sum(%3$s)".formatted(checksum, GROUPS, seconds))
                .followedBy("where " + seconds + " is not null group by 1");
        session.executePlain("set time_zone = '" + offset + "'");
        Map<Group, BigDecimal> sums = new HashMap<>();
        try (PreparedStatement statement = session.prepare(grouped)) {
            for (ResultSet row = statement.executeQuery(); row.next(); ) {
                sums.put(new Group(row.getLong(1), row.getLong(2), row.getLong(3)), row.getBigDecimal(4));
            }
        }
        return sums;
    }
}
