package dev.hindsight.store.follow;

import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.history.keys.ShownValues;
import dev.hindsight.model.definition.Column;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one turn has changed, or would change, in the columns that others follow. */
public final class FollowedChanges implements Closing.Resource {

    private final ExternalSorter changed;
    private @Nullable ForeseenVersions foreseen;

    public FollowedChanges(Tuning tuning) {
        changed = new ExternalSorter(tuning);
    }

    /**
     * Notes in which of these columns a member's children would see a difference, and says whether in any.
     *
     * @param positions where the member's versions have those columns
     */
    public boolean add(MemberChange change, List<Column> followed, int[] positions) {
        if (change.writesNothing()) {
            return false;
        }
        var columnIds = new BitSet();
        for (int place = 0; place < positions.length; place++) {
            columnIds.set(
                    followed.get(place).id(), ShownValues.differ(change.before(), change.after(), positions[place]));
        }
        if (!columnIds.isEmpty()) {
            changed.add(new MemberRecord(change.member(), columnIds.toByteArray()));
        }
        return !columnIds.isEmpty();
    }

    /** The members that have changed in one of these columns. */
    public MemberCursor membersChangedIn(List<Integer> columnIds) {
        return changed.sorted().filter(record -> columnIds.stream().anyMatch(BitSet.valueOf(record.payload())::get));
    }

    /** The versions that count in place of the stored ones, from a preview until they are written. */
    public Optional<ForeseenVersions> foreseen() {
        return Optional.ofNullable(foreseen);
    }

    /** Takes the result of a preview, and closes it in the end. With null, the stored versions count again. */
    public void foresee(@Nullable ForeseenVersions versions) {
        foreseen().ifPresent(ForeseenVersions::close);
        foreseen = versions;
    }

    @Override
    public void close() {
        changed.close();
        foresee(null);
    }
}
