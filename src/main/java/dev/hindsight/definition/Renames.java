package dev.hindsight.definition;

import dev.hindsight.model.definition.Renamable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds out which columns, or feeds, of a new definition are the stored ones, by their names and by {@code renamedFrom}. */
final class Renames<T extends Renamable> {

    record Name(String name, @Nullable String renamedFrom) {}

    /** @param stored what it was until now, or null if it is new */
    record Identity<T>(int id, @Nullable T stored, @Nullable String renamedFrom) {}

    private final List<T> stored;
    private final int lastId;

    /** @param lastId the highest id that was ever given out */
    Renames(List<T> stored, int lastId) {
        this.stored = stored;
        this.lastId = lastId;
    }

    /** One identity for each name, in the same order. */
    List<Identity<T>> identify(List<Name> wanted) {
        Map<@Nullable String, T> unclaimed = new HashMap<>();
        stored.forEach(part -> unclaimed.put(part.name(), part));
        Map<Name, T> found = new HashMap<>();
        // A name that is new has no rename left in, so another may take over the name that it frees.
        wanted.stream()
                .filter(name -> !unclaimed.containsKey(name.name()))
                .toList()
                .forEach(name -> found.computeIfAbsent(name, any -> unclaimed.remove(name.renamedFrom())));
        // Those that keep their names go next, so that a rename that was left in cannot take their place.
        for (Name name : wanted) {
            T namesake = unclaimed.get(name.name());
            if (namesake != null
                    && (name.renamedFrom() == null || name.renamedFrom().equals(namesake.renamedFrom()))) {
                found.computeIfAbsent(name, any -> unclaimed.remove(name.name()));
            }
        }
        wanted.forEach(name -> found.computeIfAbsent(name, any -> unclaimed.remove(name.renamedFrom())));
        wanted.forEach(name -> found.computeIfAbsent(name, any -> unclaimed.remove(name.name())));

        List<Identity<T>> identities = new ArrayList<>();
        int id = lastId;
        for (Name name : wanted) {
            T was = found.remove(name);
            identities.add(new Identity<>(
                    was == null ? ++id : was.id(),
                    was,
                    was != null && was.name().equals(name.name()) ? was.renamedFrom() : name.renamedFrom()));
        }
        return identities;
    }
}
