package dev.hindsight.store;

import dev.hindsight.history.MemberChange;
import dev.hindsight.history.Version;
import dev.hindsight.history.VersionRow;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.SurrogateKey;
import dev.hindsight.model.Tick;
import dev.hindsight.model.TimeScale;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects members' changes and writes them in a few statements. A row that changes or goes is copied to the past.
 *
 * <p>Most changed rows are merely closed, and all at one time. Those are updated in place, which touches no index. Any
 * other is deleted and written anew.
 */
public final class VersionWriter {

    /** Each different end takes a statement of its own. */
    private static final int MAX_ENDS = 16;

    private record End(
            Tick validTo,
            @Nullable Tick deletedAt,
            @Nullable Instant updatedAt) {}

    /** Some rows, by member. */
    private static final class Keys {
        final Map<MemberKey, List<SurrogateKey>> byMember = new LinkedHashMap<>();

        void add(VersionRow row) {
            byMember.computeIfAbsent(row.member(), member -> new ArrayList<>(2)).add(row.surrogateKey());
        }
    }

    private final DimensionTables tables;
    private final VersionLayout layout;
    private final TimeScale scale;
    private final long revision;
    private final CopyBuffer written = new CopyBuffer();
    private final CopyBuffer past = new CopyBuffer();
    private final CopyBuffer retired = new CopyBuffer();
    private final Map<End, Keys> ended = new HashMap<>();
    private final Keys deleted = new Keys();
    private final Keys revived = new Keys();

    public VersionWriter(DimensionTables tables, VersionLayout layout, long revision) {
        this.tables = tables;
        this.layout = layout;
        this.scale = layout.scale();
        this.revision = revision;
    }

    public void add(MemberChange change) {
        for (int index = 0; index < change.replaced().size(); index++) {
            replace(change.replaced().get(index), change.rewritten().get(index));
        }
        for (VersionRow row : change.removed()) {
            keepAsPast(row);
            deleted.add(row);
            retired.row(4).bytes(row.member().bytes()).bigint(row.surrogateKey().value());
            retired.tick(row.issuedFrom(), scale.grain()).bigint(revision);
        }
        for (VersionRow row : change.added()) {
            layout.write(row, written.row(layout.width()));
            // Only a key that was issued before has a row that counts as updated.
            if (row.updatedAt() != null) {
                revived.add(row);
            }
        }
    }

    public void flush() {
        change(deleted, "delete from " + tables.version() + " where");
        ended.forEach((end, keys) -> change(
                keys,
                "update " + tables.version()
                        + " set valid_to = ?, deleted_at = ?, row_updated_at = ?, written_revision = ? where",
                Sql.parameter(end.validTo(), scale),
                end.deletedAt() == null ? null : Sql.parameter(end.deletedAt(), scale),
                end.updatedAt() == null ? null : Sql.parameter(end.updatedAt()),
                revision));
        change(
                revived,
                "update " + tables.retired() + " set revived_revision = ? where revived_revision is null and",
                revision);
        retired.copyTo(tables.jdbc(), tables.retired() + " (member_key, surrogate_key, issued_from, retired_revision)");
        past.copyTo(tables.jdbc(), tables.past() + " (replaced_revision, " + layout.columns() + ")");
        written.copyTo(tables.jdbc(), tables.version() + " (" + layout.columns() + ")");
    }

    private void replace(VersionRow old, VersionRow row) {
        keepAsPast(old);
        Version version = row.version();
        var end = new End(version.validTo(), version.deletedAt(), row.updatedAt());
        if (version.differsAtMostInItsEnd(old.version()) && (ended.size() < MAX_ENDS || ended.containsKey(end))) {
            ended.computeIfAbsent(end, any -> new Keys()).add(row);
        } else {
            deleted.add(old);
            layout.write(row, written.row(layout.width()));
        }
    }

    private void keepAsPast(VersionRow row) {
        layout.write(row, past.row(layout.width() + 1).bigint(revision));
    }

    /** Ends the statement with the condition for these rows. */
    private void change(Keys keys, String statement, @Nullable Object... arguments) {
        for (byte[][] members : tables.byShard(keys.byMember.keySet())) {
            long[] surrogateKeys = Stream.of(members)
                    .flatMap(member -> keys.byMember.getOrDefault(new MemberKey(member), List.of()).stream())
                    .mapToLong(SurrogateKey::value)
                    .toArray();
            tables.jdbc()
                    .update(
                            statement + " member_key = any (?) and surrogate_key = any (?)",
                            Stream.concat(Stream.of(arguments), Stream.of(members, surrogateKeys))
                                    .toArray());
        }
    }
}
