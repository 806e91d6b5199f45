package dev.hindsight.input.spec;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.model.definition.FieldNames;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the wanted values that a field holds, by their positions in the {@link RowSpec} and as {@link FieldSpec} describes. */
public final class FieldMatcher {

    /** A field is known if it holds a wanted value or the spec ignores it by name. */
    public record Match(List<Integer> positions, boolean known) {}

    private static final Match UNKNOWN = new Match(List.of(), false);
    private static final int REMEMBERED_FIELDS = 10_000;
    private static final int REMEMBERED_LENGTH = 200;

    private final List<FieldSpec> wanted;
    private final Map<String, Match> byName = new HashMap<>();
    private final Map<String, Match> remembered = new HashMap<>();

    public FieldMatcher(RowSpec spec) {
        this.wanted = spec.wanted();
        for (String ignored : spec.ignored()) {
            byName.put(spelling(ignored), new Match(new ArrayList<>(), true));
        }
        for (int i = 0; i < wanted.size(); i++) {
            int position = i;
            Stream.concat(Stream.of(wanted.get(i).name()), wanted.get(i).aliases().stream())
                    .map(FieldMatcher::spelling)
                    .distinct()
                    .forEach(name -> byName.computeIfAbsent(name, unused -> new Match(new ArrayList<>(), true))
                            .positions()
                            .add(position));
        }
    }

    public Match match(String field) {
        Match match = remembered.get(field);
        if (match == null) {
            match = Cells.strip(field).isEmpty() ? UNKNOWN : find(field);
            if (remembered.size() < REMEMBERED_FIELDS && field.length() < REMEMBERED_LENGTH) {
                remembered.put(field, match);
            }
        }
        return match;
    }

    public Set<Integer> positionsNamedBy(List<String> fields) {
        var named = new HashSet<Integer>();
        fields.forEach(field -> named.addAll(match(field).positions()));
        return named;
    }

    /** The places of the named fields that hold no wanted value. One with no name is not unused, since it must stay empty. */
    public BitSet unusedAmong(List<String> fields) {
        var unused = new BitSet();
        for (int place = 0; place < fields.size(); place++) {
            String field = fields.get(place);
            unused.set(
                    place,
                    match(field).positions().isEmpty() && !Cells.strip(field).isEmpty());
        }
        return unused;
    }

    public boolean namesTheKey(List<String> fields) {
        return keysOutside(positionsNamedBy(fields)).isEmpty();
    }

    /** The names of the key's parts that are not among these. */
    public List<String> keysOutside(Set<Integer> named) {
        return IntStream.range(0, wanted.size())
                .filter(position -> wanted.get(position).key() && !named.contains(position))
                .mapToObj(position -> wanted.get(position).name())
                .toList();
    }

    private Match find(String field) {
        Match match = byName.get(spelling(field));
        return match != null ? match : byName.getOrDefault(FieldNames.normalize(field), UNKNOWN);
    }

    private static String spelling(String name) {
        return (Cells.strip(name).startsWith("_") ? "_" : "") + FieldNames.normalize(name);
    }
}
