package dev.hindsight.random.model;

import dev.hindsight.random.scenario.Definition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Surrogate keys: who gets which, and what each one that was ever issued resolves to. The model counts its keys by
 * itself. The number that the service shows for one comes with an import, or is learned when it first appears.
 */
public final class Keys {
    /** The member of an imported table's unknown rows. */
    static final int NOBODY = -1;

    /** An erased key resolves to nobody, until its member is imported with it again. */
    private record Issue(int member, Instant start, boolean erased) {}

    /**
     * What imports have to say about one member's keys.
     *
     * @param active the keys of the active imports, in order of arrival
     * @param displaced if an import is being reverted, the member's versions from before it, else none
     * @param withdrawn the keys of that import
     */
    record Imports(List<Load.ImportedKey> active, List<Version> displaced, List<Load.ImportedKey> withdrawn) {}

    private final List<Issue> issues = new ArrayList<>();
    private final Map<Integer, Long> numbers = new HashMap<>();
    private long highestImported;

    /** Keys count from 1 to this. */
    public int issued() {
        return issues.size();
    }

    public Optional<Long> number(int key) {
        return Optional.ofNullable(numbers.get(key));
    }

    /** The rules leave a new key's number to the service, so long as it is unused, positive and above all imported ones. */
    public void learn(int key, long number) {
        if (number > highestImported && !numbers.containsValue(number)) {
            numbers.putIfAbsent(key, number);
        }
    }

    /** Those that were issued just now. */
    public Set<Integer> withoutNumber() {
        return IntStream.rangeClosed(1, issued())
                .boxed()
                .filter(key -> number(key).isEmpty())
                .collect(Collectors.toSet());
    }

    public Optional<Integer> withNumber(long number) {
        return numbers.keySet().stream()
                .filter(key -> number(key).orElseThrow() == number)
                .findAny();
    }

    boolean isAnothers(long number, int member) {
        return withNumber(number)
                .filter(key -> issues.get(key - 1).member() != member)
                .isPresent();
    }

    /** Gives keys to one member's recomputed versions. {@code past} is its versions after each step, latest first. */
    List<Version> assign(List<Version> recomputed, List<List<Version>> past, Imports imports, Definition definition) {
        List<Version> versions = new ArrayList<>(recomputed);
        List<Version> old = past.get(0);
        Set<Integer> reserved = giveImported(versions, imports.active());
        Consumer<Function<Version, Stream<Version>>> pass = candidates -> pass(versions, reserved, candidates);

        BiPredicate<Version, Version> sameStart = (one, other) -> one.start().equals(other.start());
        BiPredicate<Version, Version> sameValues =
                (one, other) -> definition.sameVersionedValues(one.attributes(), other.attributes());
        BiPredicate<Version, Version> same = sameStart.and(sameValues);
        BiPredicate<Version, Version> untouched = definition.keepsVersions()
                ? same.and((earlier, version) -> version.inferred() || !earlier.inferred())
                : (one, other) -> true;
        BiPredicate<Version, Version> firstReal = (earlier, version) -> earlier.inferred() && version.number() == 1;
        Predicate<Version> holdsWithdrawn = earlier -> imports.withdrawn().stream()
                .anyMatch(key -> withNumber(key.number()).orElseThrow() == earlier.key());

        pass.accept(among(imports.displaced(), same.and((earlier, version) -> holdsWithdrawn.test(earlier))));
        pass.accept(among(old, untouched.and((earlier, version) -> !holdsWithdrawn.test(earlier))));
        pass.accept(among(imports.displaced(), same));
        pass.accept(among(old, untouched));
        pass.accept(among(heldUntilInferred(past), same));
        pass.accept(among(old, firstReal));
        pass.accept(version -> past.stream()
                .flatMap(List::stream)
                .filter(earlier -> same.test(earlier, version) && !reserved.contains(earlier.key()))
                .limit(1));
        pass.accept(among(old, sameValues.and(Version::overlaps)));
        pass.accept(among(old, sameStart));
        versions.replaceAll(
                version -> version.key() == 0 ? version.withKey(issue(version.member(), version.start())) : version);
        return versions;
    }

    /** Returns all of the imported keys, since no pass may give them out. One that came twice goes by its later row. */
    private Set<Integer> giveImported(List<Version> versions, List<Load.ImportedKey> active) {
        Map<Integer, Load.ImportedKey> rows = new LinkedHashMap<>();
        for (Load.ImportedKey row : active) {
            int key = withNumber(row.number()).orElseGet(() -> issue(row.member(), row.start()));
            issues.set(key - 1, new Issue(row.member(), row.start(), /* erased= */ false));
            numbers.put(key, row.number());
            highestImported = Math.max(highestImported, row.number());
            rows.put(key, row);
        }
        versions.replaceAll(version -> version.withKey(rows.entrySet().stream()
                .filter(row -> !row.getValue().empty()
                        && version.isValidAt(row.getValue().start()))
                .min(Comparator.comparing(row -> row.getValue().start()))
                .map(Map.Entry::getKey)
                .orElse(0)));
        return rows.keySet();
    }

    /** If the member is inferred now, the real versions that gave way to that. An import may have given them keys. */
    private static List<Version> heldUntilInferred(List<List<Version>> past) {
        List<Version> now = past.get(0);
        if (now.isEmpty() || !now.get(0).inferred()) {
            return List.of();
        }
        return past.stream()
                .filter(versions -> !versions.equals(now))
                .limit(1)
                .flatMap(List::stream)
                .filter(version -> !version.inferred())
                .toList();
    }

    private static Function<Version, Stream<Version>> among(List<Version> old, BiPredicate<Version, Version> match) {
        return version -> old.stream().filter(earlier -> match.test(earlier, version));
    }

    private static void pass(
            List<Version> versions, Set<Integer> reserved, Function<Version, Stream<Version>> candidates) {
        for (int i = 0; i < versions.size(); i++) {
            Version version = versions.get(i);
            if (version.key() == 0) {
                int key = candidates
                        .apply(version)
                        .map(Version::key)
                        .filter(candidate -> !reserved.contains(candidate))
                        .filter(candidate -> versions.stream().noneMatch(other -> other.key() == candidate))
                        .findFirst()
                        .orElse(0);
                versions.set(i, version.withKey(key));
            }
        }
    }

    private int issue(int member, Instant start) {
        issues.add(new Issue(member, start, /* erased= */ false));
        return issues.size();
    }

    void erase(int member) {
        issues.replaceAll(
                issue -> issue.member() == member ? new Issue(member, Instant.MIN, /* erased= */ true) : issue);
    }

    void importUnknown(long number) {
        numbers.put(withNumber(number).orElseGet(() -> issue(NOBODY, Instant.MIN)), number);
    }

    /** Whose key it is, whether or not that member has a version. */
    public int memberOf(int key) {
        Issue issue = issues.get(key - 1);
        return issue.erased() ? NOBODY : issue.member();
    }

    /** Empty is the unknown member. */
    public Optional<Version> resolve(int key, Table table) {
        Issue issue = issues.get(key - 1);
        List<Version> versions = table.of(memberOf(key));
        return table.withKey(key)
                .or(() -> versions.stream()
                        .filter(version -> version.isValidAt(issue.start()))
                        .findFirst())
                .or(() -> versions.stream()
                        .filter(version -> version.start().isAfter(issue.start()))
                        .findFirst())
                .or(() -> versions.stream().reduce((earlier, later) -> later));
    }
}
