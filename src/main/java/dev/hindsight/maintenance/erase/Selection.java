package dev.hindsight.maintenance.erase;

import dev.hindsight.catalog.Turn;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.StoredMembers;
import java.time.LocalDate;
import java.util.function.Consumer;

/** Names the members that a request erases, by the definition that holds during the turn. They may come in any order, and more than once. */
interface Selection {

    void forMembers(Turn turn, Consumer<MemberKey> members);

    /** Those that were deleted before a day, and have not come back. One whose delete is still ahead is living, whatever the day. */
    static Selection deletedBefore(LocalDate day) {
        return (turn, members) -> {
            TimeScale scale = turn.definition().timeScale();
            new StoredMembers(turn.tables())
                    .forThoseDeleted(scale.cut(scale.startOf(day)), scale.cut(turn.time()), members);
        };
    }
}
