package dev.hindsight.query.audit;

import dev.hindsight.history.follow.ParentTimeline;
import dev.hindsight.history.origin.Author;
import dev.hindsight.history.origin.ParentAuthors;
import dev.hindsight.history.origin.ParentChange;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Reference;
import java.util.List;
import org.springframework.util.ConcurrentLruCache;

/** One member's parents, as they are stored. Only the last few are remembered, since a member may have had any number. */
final class StoredParents implements ParentAuthors {

    private static final int REMEMBERED = 4;

    private record Asked(Reference reference, List<Object> key) {}

    private final ConcurrentLruCache<Asked, StoredParent> parents;

    StoredParents(String dimension, Definition child, OriginReader origins) {
        parents = new ConcurrentLruCache<>(
                REMEMBERED,
                asked -> new StoredParent(
                        origins.open(asked.reference().dimensionFrom(dimension)),
                        asked.key(),
                        child.following(asked.reference()),
                        child.timeScale(),
                        origins));
    }

    @Override
    public ParentTimeline of(Reference reference, List<Object> key) {
        return parents.get(new Asked(reference, key)).timeline();
    }

    @Override
    public Author authorOf(ParentChange change) {
        return parents.get(new Asked(change.reference(), change.key())).authorOf(change.column(), change.at());
    }
}
