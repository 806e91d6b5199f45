package dev.hindsight.source;

import dev.hindsight.model.ByteReader;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.Micros;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Rows that a watermark's lookback reads again, by their fingerprints, each with the time of the load that first read it. */
final class KnownRows {

    /** About 15 MB of heap. Any further row is dated by the run that reads it again, as a row without a watermark is. */
    static final int CAPACITY = 200_000;

    private final Map<Long, Long> microsByFingerprint = new HashMap<>();

    static KnownRows decode(byte[] stored) {
        var rows = new KnownRows();
        for (var in = new ByteReader(stored); in.hasMore(); ) {
            rows.microsByFingerprint.put(in.int64(), in.int64());
        }
        return rows;
    }

    byte[] encode() {
        var out = new ByteWriter();
        microsByFingerprint.forEach(
                (fingerprint, micros) -> out.int64(fingerprint).int64(micros));
        return out.drain();
    }

    void add(long fingerprint, Instant firstLoaded) {
        if (microsByFingerprint.size() < CAPACITY) {
            microsByFingerprint.put(fingerprint, Micros.of(firstLoaded));
        }
    }

    Optional<Instant> firstLoaded(long fingerprint) {
        return Optional.ofNullable(microsByFingerprint.get(fingerprint)).map(Micros::toInstant);
    }

    boolean isEmpty() {
        return microsByFingerprint.isEmpty();
    }
}
