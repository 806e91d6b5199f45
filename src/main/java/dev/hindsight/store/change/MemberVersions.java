package dev.hindsight.store.change;

import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.value.MemberKey;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Some members' latest version rows, as a writer has read them.
 *
 * @param overwritten the members that have an overwrite standing
 */
public record MemberVersions(Map<MemberKey, List<VersionRow>> byMember, Set<MemberKey> overwritten) {
    public static final MemberVersions NONE = new MemberVersions(Map.of(), Set.of());

    /** The member's rows in time order. */
    public List<VersionRow> of(MemberKey member) {
        return byMember.getOrDefault(member, List.of());
    }
}
