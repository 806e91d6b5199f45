package dev.hindsight.recompute.follow;

import dev.hindsight.catalog.Turn;
import dev.hindsight.history.follow.ParentTimeline;
import dev.hindsight.history.follow.Parents;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.platform.Tuning;
import dev.hindsight.recompute.write.ChangeSink;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads what members' parents show, many at a time, and remembers as many as fit. Not for several threads at once. */
public final class ParentReader implements Parents {

    private final Map<String, ParentsOfReference> byReference = new HashMap<>();
    private @Nullable Consumer<Parents> upcomingWork;

    private ParentReader() {}

    /** Make this before the job's first write, since it reads the catalog on the turn's connection. */
    public ParentReader(Turn turn, Definition child, ChangeSink sink, Tuning tuning) {
        List<Reference> references = child.followedReferences();
        for (Reference reference : references) {
            turn.parent(reference)
                    .ifPresent(parent -> byReference.put(
                            reference.name(),
                            new ParentsOfReference(
                                    parent,
                                    reference.leadsToItself() ? child : parent.definition(),
                                    child.following(reference),
                                    child.timeScale(),
                                    sink,
                                    tuning.chunkBytes().toBytes() / references.size())));
        }
    }

    /** A reader that finds no parent. */
    public static ParentReader ofNone() {
        return new ParentReader();
    }

    /**
     * Announces the work on some members. As soon as one of their parents is missing, the work is run once with no parents, to
     * learn which others to read along with it.
     */
    public void expect(Consumer<Parents> work) {
        upcomingWork = work;
    }

    @Override
    public ParentTimeline of(Reference reference, List<Object> key) {
        ParentsOfReference parents = byReference.get(reference.name());
        return parents == null ? ParentTimeline.EMPTY : parents.of(key, this::learnUpcoming);
    }

    private void learnUpcoming() {
        Consumer<Parents> work = upcomingWork;
        upcomingWork = null;
        if (work != null) {
            byReference.values().forEach(ParentsOfReference::expectNone);
            work.accept((reference, key) -> {
                Optional.ofNullable(byReference.get(reference.name())).ifPresent(parents -> parents.expect(key));
                return ParentTimeline.EMPTY;
            });
        }
    }
}
