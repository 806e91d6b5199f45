package dev.hindsight.input.rows;

import dev.hindsight.input.FieldSpec;
import dev.hindsight.input.RowSpec;
import dev.hindsight.input.value.Cells;
import dev.hindsight.model.FieldNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the slots that a field fills, as {@link FieldSpec} describes. */
public final class FieldMatcher {

    /** A field is known if it fills a slot or the shape ignores it by name. */
    public record Match(List<Integer> slots, boolean known) {}

    private static final Match UNKNOWN = new Match(List.of(), false);
    private static final int REMEMBERED_FIELDS = 10_000;
    private static final int REMEMBERED_LENGTH = 200;

    private final List<FieldSpec> slots;
    private final Map<String, Match> byName = new HashMap<>();
    private final Map<String, Match> remembered = new HashMap<>();

    public FieldMatcher(RowSpec shape) {
        this.slots = shape.slots();
        for (String ignored : shape.ignored()) {
            byName.put(spelling(ignored), new Match(new ArrayList<>(), true));
        }
        for (int i = 0; i < slots.size(); i++) {
            int slot = i;
            Stream.concat(Stream.of(slots.get(i).name()), slots.get(i).aliases().stream())
                    .map(FieldMatcher::spelling)
                    .distinct()
                    .forEach(name -> byName.computeIfAbsent(name, unused -> new Match(new ArrayList<>(), true))
                            .slots()
                            .add(slot));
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

    public Set<Integer> slotsNamedBy(List<String> fields) {
        var named = new HashSet<Integer>();
        fields.forEach(field -> named.addAll(match(field).slots()));
        return named;
    }

    public boolean namesTheKey(List<String> fields) {
        return keysOutside(slotsNamedBy(fields)).isEmpty();
    }

    /** The names of the key's slots that are not among these. */
    public List<String> keysOutside(Set<Integer> named) {
        return IntStream.range(0, slots.size())
                .filter(slot -> slots.get(slot).key() && !named.contains(slot))
                .mapToObj(slot -> slots.get(slot).name())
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
