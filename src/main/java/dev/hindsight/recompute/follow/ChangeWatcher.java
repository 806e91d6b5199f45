package dev.hindsight.recompute.follow;

import dev.hindsight.catalog.Turn;
import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Tuning;
import dev.hindsight.recompute.merge.Regrouping;
import dev.hindsight.store.follow.FollowedChanges;
import dev.hindsight.store.follow.ForeseenVersions;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes on what a recomputation's changes mean to others: to the survivors of merges, and to the dimension's followers. */
public final class ChangeWatcher implements Consumer<MemberChange>, Closing.Resource {

    private final FollowedChanges followedChanges;
    private final List<Column> followed;
    private final int[] positions;
    private final Regrouping regrouping;
    private @Nullable ForeseenVersions foreseen;

    private ChangeWatcher(Turn turn, Definition definition, Tuning tuning, boolean isPreview) {
        followedChanges = turn.followedChanges();
        followed = turn.followedColumns(definition);
        positions = definition.positionsOf(followed);
        regrouping = new Regrouping(turn, tuning);
        foreseen = isPreview ? new ForeseenVersions(definition, followed) : null;
    }

    public static ChangeWatcher ofWrites(Turn turn, Definition definition, Tuning tuning) {
        return new ChangeWatcher(turn, definition, tuning, /* isPreview= */ false);
    }

    /** The changes must come in key order. */
    public static ChangeWatcher ofPreview(Turn turn, Definition definition, Tuning tuning) {
        return new ChangeWatcher(turn, definition, tuning, /* isPreview= */ true);
    }

    @Override
    public void accept(MemberChange change) {
        if (foreseen != null && followed.isEmpty()) {
            return;
        }
        boolean isSeen = !followed.isEmpty() && followedChanges.add(change, followed, positions);
        if (change.changesWhetherReal()) {
            regrouping.add(change.member());
        }
        if (foreseen != null && (isSeen || change.changesWhetherReal())) {
            foreseen.add(change);
        }
    }

    /** Stores the survivors anew, once all changes are written. For a preview, its versions first take the place of the stored ones. */
    public void finish() {
        followedChanges.foresee(foreseen);
        foreseen = null;
        regrouping.apply();
    }

    @Override
    public void close() {
        regrouping.close();
        if (foreseen != null) {
            foreseen.close();
        }
    }
}
