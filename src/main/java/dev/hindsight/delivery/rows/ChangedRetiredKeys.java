package dev.hindsight.delivery.rows;

import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.store.revision.RetiredKeysAtRevision;
import java.nio.ByteBuffer;
import java.util.List;

/** Gathers the keys that one pass finds to have no version, from several searches, and gives each to the sink once. */
final class ChangedRetiredKeys implements Closing.Resource {

    private static final int AT_A_TIME = 5000;

    private final RelationKind relation;
    private final DimensionAtRevision reading;
    private final VersionPages pages;
    private final ExternalSorter keys;
    private final ExternalSorter members;

    ChangedRetiredKeys(RelationKind relation, DimensionAtRevision reading, VersionPages pages) {
        this.relation = relation;
        this.reading = reading;
        this.pages = pages;
        keys = new ExternalSorter(reading.tuning());
        members = new ExternalSorter(reading.tuning());
    }

    void add(SurrogateKey key) {
        keys.add(new MemberKey(
                ByteBuffer.allocate(Long.BYTES).putLong(key.value()).array()));
    }

    /** A retired key shows one of its member's versions, so it may change when any of them does. {@link LatestRows} takes whole members anyway. */
    void addThoseOf(MemberKey member) {
        if (relation == RelationKind.KEYS) {
            members.add(member);
        }
    }

    /** Adds the keys that a comparison of the two revisions' rows may not show. */
    void addUnseenSince(long since) {
        RetiredKeysAtRevision retired = reading.retiredKeys();
        retired.forErasedAfter(since, this::add);
        if (relation.hasEveryKey() || reading.dimension().horizonRevision() > since) {
            retired.forRetiredAfter(since, (key, member) -> {
                add(key);
                addThoseOf(member);
            });
        }
    }

    /** Passes over the keys that have a version again. */
    void sendTo(RelationRows.Sink sink) {
        RetiredKeysAtRevision retired = reading.retiredKeys();
        members.sorted().forChunks(AT_A_TIME, some -> retired.forThoseOf(some, page -> page.forEach(this::add)));
        keys.sorted().forChunks(AT_A_TIME, some -> {
            List<RetiredKeysAtRevision.Resolution> resolved = retired.of(some.stream()
                    .map(bytes ->
                            new SurrogateKey(ByteBuffer.wrap(bytes.bytes()).getLong()))
                    .toList());
            if (relation.hasEveryKey()) {
                pages.putResolved(resolved, sink);
            } else {
                resolved.forEach(gone -> sink.remove(gone.key()));
            }
        });
    }

    @Override
    public void close() {
        keys.close();
        members.close();
    }
}
