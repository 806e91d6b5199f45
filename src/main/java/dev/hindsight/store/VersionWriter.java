package dev.hindsight.store;

import dev.hindsight.history.MemberChange;
import dev.hindsight.history.VersionRow;
import dev.hindsight.model.Definition;
import dev.hindsight.model.Grain;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.SurrogateKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Collects members' changes and writes them in a few statements. A row that changes or goes moves to the past. */
public final class VersionWriter {

    private final Tables tables;
    private final VersionLayout layout;
    private final Grain grain;
    private final long revision;
    private final CopyBuffer written = new CopyBuffer();
    private final CopyBuffer retired = new CopyBuffer();
    private final Map<MemberKey, List<SurrogateKey>> outdated = new HashMap<>();
    private final Map<MemberKey, List<SurrogateKey>> revived = new HashMap<>();

    public VersionWriter(Tables tables, Definition definition, long revision) {
        this.tables = tables;
        this.layout = new VersionLayout(definition);
        this.grain = definition.grain();
        this.revision = revision;
    }

    public void add(MemberChange change) {
        for (VersionRow row : change.replaced()) {
            note(outdated, row);
        }
        for (VersionRow row : change.removed()) {
            note(outdated, row);
            retired.row(4).bytes(row.member().bytes()).bigint(row.surrogateKey().value());
            retired.tick(row.issuedFrom(), grain).bigint(revision);
        }
        for (VersionRow row : change.rewritten()) {
            layout.write(row, written);
        }
        for (VersionRow row : change.added()) {
            layout.write(row, written);
            // Only a key that was issued before has a row that counts as updated.
            if (row.updatedAt() != null) {
                note(revived, row);
            }
        }
    }

    public void flush() {
        update(outdated, """
                with outdated as (delete from %2$s where member_key = any (?) and surrogate_key = any (?) returning *)
                insert into %3$s (replaced_revision, %1$s) select %4$d, %1$s from outdated
                """.formatted(layout.columns(), tables.version(), tables.past(), revision));
        update(revived, """
                update %s set revived_revision = %d
                where member_key = any (?) and surrogate_key = any (?) and revived_revision is null
                """.formatted(tables.retired(), revision));
        retired.copyTo(tables.jdbc(), tables.retired() + " (member_key, surrogate_key, issued_from, retired_revision)");
        written.copyTo(tables.jdbc(), tables.version() + " (" + layout.columns() + ")");
    }

    private static void note(Map<MemberKey, List<SurrogateKey>> keys, VersionRow row) {
        keys.computeIfAbsent(row.member(), member -> new ArrayList<>(2)).add(row.surrogateKey());
    }

    private void update(Map<MemberKey, List<SurrogateKey>> keys, String sql) {
        for (byte[][] members : tables.byShard(keys.keySet())) {
            long[] surrogateKeys = Stream.of(members)
                    .flatMap(member -> keys.getOrDefault(new MemberKey(member), List.of()).stream())
                    .mapToLong(SurrogateKey::value)
                    .toArray();
            tables.jdbc().update(sql, members, surrogateKeys);
        }
    }
}
