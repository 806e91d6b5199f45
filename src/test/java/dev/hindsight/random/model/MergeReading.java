package dev.hindsight.random.model;

import dev.hindsight.random.scenario.Batch;
import dev.hindsight.random.scenario.Calendar;
import dev.hindsight.random.scenario.MergeBatch;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What a batch of merges says.
 *
 * @param rejected the numbers of the rows that are set aside
 * @param refusals the codes with which the batch may be refused, if it is
 */
public record MergeReading(List<Merge> merges, int suppressed, Set<Integer> rejected, Set<String> refusals) {

    static MergeReading of(MergeBatch batch, int arrival, Calendar calendar, Set<Integer> erased) {
        Map<Integer, Merge> byNumber = new TreeMap<>();
        Map<Integer, String> faults = new TreeMap<>();
        int suppressed = 0;
        for (int number = 1; number <= batch.lines().size(); number++) {
            MergeBatch.Line line = batch.lines().get(number - 1);
            Integer member = line.member();
            if (Stream.of(member, line.into()).filter(Objects::nonNull).anyMatch(erased::contains)) {
                suppressed++;
                continue;
            }
            if (member == null) {
                faults.put(number, "invalid-value");
                continue;
            }
            Merge merge = new Merge(
                    member,
                    line.deleted() ? member : Objects.requireNonNullElse(line.into(), member),
                    calendar.ofLoad(Objects.requireNonNullElse(line.at(), batch.effectiveAt()), Batch.Mode.MERGE),
                    arrival);
            byNumber.put(number, merge);
        }
        byNumber.forEach((number, merge) -> {
            if (byNumber.values().stream()
                    .anyMatch(other -> Merge.ORDER.compare(merge, other) == 0 && !merge.equals(other))) {
                faults.put(number, "duplicate-key");
            }
        });
        byNumber.keySet().removeAll(faults.keySet());
        return new MergeReading(
                List.copyOf(byNumber.values()),
                suppressed,
                faults.keySet(),
                faults.size() > batch.maxRejects() ? new TreeSet<>(faults.values()) : Set.of());
    }

    /** The report's {@code merges}. */
    public Map<String, Integer> counts(Table before, Table after) {
        Map<String, Integer> counts = Counts.zeros("merged", "unmerged", "unchanged", "unmatched");
        Set<Merge> counted = new HashSet<>();
        for (Merge merge : merges) {
            int was = before.lastMergeOf(merge.member()).map(Merge::into).orElse(merge.member());
            boolean isNoRepeat = counted.add(merge);
            boolean changes = isNoRepeat
                    && merge.into() != was
                    && after.lastMergeOf(merge.member()).orElseThrow().equals(merge);
            counts.merge(
                    !changes ? "unchanged" : merge.into() == merge.member() ? "unmerged" : "merged", 1, Integer::sum);
            if (isNoRepeat
                    && (before.of(merge.member()).isEmpty()
                            || before.of(merge.into()).isEmpty())) {
                counts.merge("unmatched", 1, Integer::sum);
            }
        }
        return counts;
    }
}
