package dev.hindsight.random;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;

/** Surrogate keys: who gets which, and what each one that was ever issued resolves to. */
final class Keys {
    private record Issue(int member, Instant start) {}

    private static final Issue ERASED = new Issue(-1, Instant.MIN);

    private final List<Issue> issues = new ArrayList<>();

    /** Keys count from 1 to this. */
    int issued() {
        return issues.size();
    }

    /** Gives keys to one member's recomputed versions. {@code past} is its versions after each step, latest first. */
    List<Version> assign(List<Version> recomputed, List<List<Version>> past, Definition definition) {
        List<Version> versions = new ArrayList<>(recomputed);
        List<Version> old = past.get(0);
        BiPredicate<Version, Version> sameStart = (one, other) -> one.start().equals(other.start());
        BiPredicate<Version, Version> sameValues =
                (one, other) -> definition.sameVersionedValues(one.attributes(), other.attributes());
        BiPredicate<Version, Version> same = sameStart.and(sameValues);
        BiPredicate<Version, Version> firstReal = (earlier, version) -> earlier.inferred() && version.number() == 1;
        // Once real versions have held an inferred member's key, a revert must be able to give them all theirs back.
        BiPredicate<Version, Version> neverReal = (earlier, version) ->
                past.stream().flatMap(List::stream).noneMatch(any -> any.key() == earlier.key() && !any.inferred());

        pass(versions, among(old, firstReal.and(neverReal)));
        pass(versions, among(old, definition.versioned().isEmpty() ? (one, other) -> true : same));
        pass(
                versions,
                version -> past.stream()
                        .flatMap(List::stream)
                        .filter(earlier -> same.test(earlier, version))
                        .limit(1));
        pass(versions, among(old, firstReal));
        pass(versions, among(old, sameValues.and(Version::overlaps)));
        pass(versions, among(old, sameStart));
        versions.replaceAll(version -> version.key() == 0 ? issue(version) : version);
        return versions;
    }

    private static Function<Version, Stream<Version>> among(List<Version> old, BiPredicate<Version, Version> match) {
        return version -> old.stream().filter(earlier -> match.test(earlier, version));
    }

    private static void pass(List<Version> versions, Function<Version, Stream<Version>> candidates) {
        for (int i = 0; i < versions.size(); i++) {
            Version version = versions.get(i);
            if (version.key() == 0) {
                int key = candidates
                        .apply(version)
                        .map(Version::key)
                        .filter(candidate -> versions.stream().noneMatch(other -> other.key() == candidate))
                        .findFirst()
                        .orElse(0);
                versions.set(i, version.withKey(key));
            }
        }
    }

    private Version issue(Version version) {
        issues.add(new Issue(version.member(), version.start()));
        return version.withKey(issues.size());
    }

    void erase(int member) {
        issues.replaceAll(issue -> issue.member() == member ? ERASED : issue);
    }

    /** Empty is the unknown member. */
    Optional<Version> resolve(int key, Table table) {
        Issue issue = issues.get(key - 1);
        List<Version> versions = table.of(issue.member());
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
