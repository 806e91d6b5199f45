package dev.hindsight.random.model;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What a report says of the way from one table to the next. */
public record Counts(Table before, Table after) {

    public Set<Integer> changedMembers() {
        Set<Integer> members = new TreeSet<>();
        before.versions().forEach(version -> members.add(version.member()));
        after.versions().forEach(version -> members.add(version.member()));
        members.removeIf(member -> before.of(member).equals(after.of(member)));
        return members;
    }

    public String change(int member) {
        boolean wasAlive = before.endingAlive().contains(member);
        boolean isAlive = after.endingAlive().contains(member);
        if (before.of(member).equals(after.of(member))) {
            return "unchanged";
        }
        if (wasAlive && !isAlive) {
            return "deleted";
        }
        return before.of(member).isEmpty() || (isAlive && !wasAlive) ? "new" : "updated";
    }

    public Map<String, Integer> members(Set<Integer> ofBatch) {
        Set<Integer> counted = new HashSet<>(ofBatch);
        counted.addAll(changedMembers());
        Map<String, Integer> counts = zeros("new", "updated", "deleted", "unchanged");
        counted.forEach(member -> counts.merge(change(member), 1, Integer::sum));
        return counts;
    }

    public Map<String, Integer> versions() {
        Map<String, Integer> counts = zeros("added", "changed");
        for (Version version : after.versions()) {
            if (!before.versions().contains(version)) {
                counts.merge(before.withKey(version.key()).isPresent() ? "changed" : "added", 1, Integer::sum);
            }
        }
        counts.put("removed", removed().size());
        return counts;
    }

    public List<Version> removed() {
        return before.versions().stream()
                .filter(version -> after.withKey(version.key()).isEmpty())
                .toList();
    }

    public static Map<String, Integer> zeros(String... names) {
        Map<String, Integer> counts = new TreeMap<>();
        List.of(names).forEach(name -> counts.put(name, 0));
        return counts;
    }
}
