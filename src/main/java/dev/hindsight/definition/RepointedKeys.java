package dev.hindsight.definition;

import dev.hindsight.history.keys.IssuedKey;
import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.change.VersionReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;

/**
 * Counts the surrogate keys that a redefinition would give other values in a versioned column. Retired keys count too,
 * since facts may hold them.
 */
final class RepointedKeys implements AutoCloseable {

    private final int[] versionedPositions;
    private final ExternalSorter sorter;
    private final Supplier<MemberCursor> retired;
    private long count;

    RepointedKeys(VersionReader versions, int[] versionedPositions, Tuning tuning) {
        this.versionedPositions = versionedPositions;
        sorter = new ExternalSorter(tuning);
        retired = SingletonSupplier.of(() -> {
            var out = new ByteWriter();
            versions.forAllRetiredKeys((member, key) -> sorter.add(new MemberRecord(
                    member,
                    out.varint(key.key().value())
                            .varint(key.issuedFrom().micros())
                            .drain())));
            return sorter.sorted();
        });
    }

    /** Takes the changes in key order. */
    void add(MemberChange change) {
        MemberCursor cursor = retired.get();
        cursor.reaches(change.member());
        List<IssuedKey> keys = new ArrayList<>();
        for (byte[] payload; (payload = cursor.next(change.member())) != null; ) {
            var in = new ByteReader(payload);
            keys.add(new IssuedKey(new SurrogateKey(in.varint()), new Tick(in.varint()), null));
        }
        count += change.keysWithOtherValues(keys, versionedPositions);
    }

    long count() {
        return count;
    }

    @Override
    public void close() {
        sorter.close();
    }
}
