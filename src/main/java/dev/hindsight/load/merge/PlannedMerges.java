package dev.hindsight.load.merge;

import dev.hindsight.catalog.loads.MergeCounts;
import dev.hindsight.history.merge.MergeRow;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.time.Micros;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.recompute.merge.Regrouping;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.StoredMembers;
import dev.hindsight.store.merge.MergeRows;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A merge load's rows, counted against what is stored, and kept aside until they are written. */
public final class PlannedMerges {

    private final LoadInTurn load;
    private final int chunkMembers;
    private final ExternalSorter kept;
    private final ExternalSorter toRegroup;
    private final Map<MemberKey, List<MergeRow>> chunk = new HashMap<>();
    private int chunkRows;
    private long merged;
    private long unmerged;
    private long unmatched;
    private boolean redates;

    public PlannedMerges(LoadInTurn load, Tuning tuning) {
        this.load = load;
        chunkMembers = tuning.chunkMembers();
        kept = load.newSorter();
        toRegroup = load.newSorter();
    }

    /** Takes a member's rows. Of those that have one time, the last counts. */
    public void add(MemberKey member, List<MergeRow> rows) {
        if (rows.isEmpty()) {
            return;
        }
        NavigableMap<Instant, MergeRow> byTime = new TreeMap<>();
        rows.forEach(row -> byTime.put(row.time(), row));
        byTime.values().forEach(row -> kept.add(encode(row)));
        chunk.put(
                member,
                rows.stream().sorted(Comparator.comparing(MergeRow::time)).toList());
        chunkRows += rows.size();
        if (chunkRows >= chunkMembers) {
            countChunk();
        }
    }

    /** Counts the batch, once all its members are added and before they are written. A row that only repeats another was not added. */
    public MergeCounts count(StagedBatch batch) {
        countChunk();
        long good = batch.summary().rows()
                - batch.summary().suppressed()
                - batch.rejections().count();
        return new MergeCounts(merged, unmerged, good - merged - unmerged, unmatched);
    }

    /** Whether the counted rows leave each member's merge as it is, but for taking the load's time. */
    public boolean onlyRepeat() {
        return merged + unmerged == 0 && !redates;
    }

    /** Stores the rows, and adds the members whose survivors they may change. */
    public void write(Regrouping regrouping) {
        load.turn().dimension().noteMerges();
        new MergeRows(load.turn().tables())
                .add(kept.sorted().stream().map(this::decode).iterator());
        toRegroup.sorted().stream().forEach(row -> regrouping.add(row.member()));
    }

    private void countChunk() {
        if (chunk.isEmpty()) {
            return;
        }
        DimensionTables tables = load.turn().tables();
        Map<MemberKey, MergeRow> before = new MergeRows(tables)
                .lastOf(chunk.keySet(), load.turn().dimension().revision());
        Set<MemberKey> known = new StoredMembers(tables)
                .withVersions(chunk.values().stream()
                        .flatMap(List::stream)
                        .flatMap(PlannedMerges::named)
                        .collect(Collectors.toSet()));
        chunk.forEach((member, rows) -> {
            MergeRow last = rows.get(rows.size() - 1);
            MergeRow stored = before.get(member);
            boolean changes = stored == null
                    ? last.into() != null
                    : !last.time().isBefore(stored.time()) && !Objects.equals(last.into(), stored.into());
            merged += changes && last.into() != null ? 1 : 0;
            unmerged += changes && last.into() == null ? 1 : 0;
            // A member that stays unmerged changes nothing for those that lead to it, however many they are.
            if (changes || last.into() != null) {
                toRegroup.add(member);
            }
            // A later time of a row's own can decide which merge of a circle is ignored.
            redates |= stored != null
                    && last.time().isAfter(stored.time())
                    && !last.time().equals(load.time());
            unmatched += rows.stream()
                    .filter(row -> !named(row).allMatch(known::contains))
                    .count();
        });
        chunk.clear();
        chunkRows = 0;
    }

    private static Stream<MemberKey> named(MergeRow row) {
        return Stream.concat(Stream.of(row.member()), Stream.ofNullable(row.into()));
    }

    private static MemberRecord encode(MergeRow row) {
        MemberKey into = Objects.requireNonNullElse(row.into(), row.member());
        return new MemberRecord(
                row.member(),
                new ByteWriter()
                        .varint(Micros.of(row.time()))
                        .sized(into.bytes())
                        .drain());
    }

    private MergeRow decode(MemberRecord record) {
        var in = new ByteReader(record.payload());
        Instant time = Micros.toInstant(in.varint());
        return new MergeRow(
                record.member(),
                new MemberKey(in.sized()),
                time,
                load.position().arrival());
    }
}
