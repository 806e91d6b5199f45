package dev.hindsight.recompute.fold;

import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.change.MemberVersions;
import java.util.List;
import java.util.Map;

/** The journal entries and the version rows of some members. */
record StoredPart(Map<MemberKey, List<JournalEntry>> entries, MemberVersions rows) {

    static final StoredPart EMPTY = new StoredPart(Map.of(), MemberVersions.NONE);

    List<JournalEntry> entriesOf(MemberKey member) {
        return entries.getOrDefault(member, List.of());
    }

    List<Version> versionsOf(MemberKey member) {
        return rows.of(member).stream().map(VersionRow::version).toList();
    }
}
