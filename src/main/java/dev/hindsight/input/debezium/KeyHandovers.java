package dev.hindsight.input.debezium;

import dev.hindsight.input.json.JsonObjects.Fields;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.value.Sequence;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the keys that one row takes before another has given them up, as when a statement swaps, rotates or shifts keys.
 * The log then has the newcomer first, and the other row's leaving must not delete it.
 */
final class KeyHandovers {

    /** A row that gets another key: in one update, or in a delete and the create after it. */
    record Move(Fields before, Fields after) {}

    /** A change's place in the log. A change of key is a delete and then a create at one position. */
    private record Place(Sequence position, boolean leavesRow) {
        static final Comparator<Place> ORDER =
                Comparator.comparing(Place::position).thenComparing(Place::leavesRow);
    }

    private final KeyFields key;
    private final Map<Long, Move> newcomers = new HashMap<>();

    /** The events may be in any order, and repeated. */
    KeyHandovers(List<ChangeEvent> events, KeyFields key) {
        this.key = key;
        if (events.stream().anyMatch(this::givesUpKey)) {
            events.stream()
                    .filter(event -> !event.isSnapshot())
                    .collect(Collectors.groupingBy(event -> event.source().transaction()))
                    .values()
                    .stream()
                    .filter(transaction ->
                            transaction.stream().filter(this::givesUpKey).count() > 1)
                    .forEach(transaction -> follow(inLogOrder(transaction)));
        }
    }

    /** The move of another row that holds the key which this event gives up, or null if the key is then free. */
    @Nullable
    Move newcomer(ChangeEvent leaving) {
        return newcomers.get(leaving.number());
    }

    private boolean givesUpKey(ChangeEvent event) {
        return event.before() != null
                && (event.isDelete() || (event.after() != null && key.differ(event.before(), event.after())));
    }

    /** Sorts a transaction's changes. Each inner list has the copies of one change, which may have been sent again. */
    private static List<List<ChangeEvent>> inLogOrder(Collection<ChangeEvent> transaction) {
        Map<Place, List<ChangeEvent>> changes = new TreeMap<>(Place.ORDER);
        for (ChangeEvent event : transaction) {
            changes.computeIfAbsent(
                            new Place(LogPositions.withinStream(event), !event.isDelete()), any -> new ArrayList<>())
                    .add(event);
        }
        return List.copyOf(changes.values());
    }

    private void follow(List<List<ChangeEvent>> changes) {
        Map<List<@Nullable Object>, Move> arrivals = new HashMap<>();
        for (int at = 0; at < changes.size(); at++) {
            List<ChangeEvent> copies = changes.get(at);
            ChangeEvent event = copies.get(0);
            Fields before = event.before();
            boolean createFollows = event.isDelete()
                    && at + 1 < changes.size()
                    && changes.get(at + 1).get(0).isCreate();
            ChangeEvent arriving = createFollows ? changes.get(++at).get(0) : event;
            Fields after = arriving.after();
            Move arrived = before == null ? null : arrivals.remove(keyOf(before));
            if (before != null
                    && arrived != null
                    && givesUpKey(event)
                    && isAnotherRow(event, before, arriving, arrived)) {
                copies.forEach(copy -> newcomers.put(copy.number(), arrived));
            }
            if (before != null && after != null && key.differ(before, after)) {
                arrivals.put(keyOf(after), new Move(before, after));
            } else if (after != null) {
                arrivals.remove(keyOf(after));
            }
        }
    }

    /**
     * A row that merely moves on, as through a spare key, leaves with the values that it came with. Where the log lacks
     * whole rows, every old row has the same stand-ins, so a field counts only if the two old rows differ in it too.
     */
    private boolean isAnotherRow(ChangeEvent leaving, Fields before, ChangeEvent arriving, Move arrived) {
        Fields after = arriving.after();
        // Two rows that trade keys can be told apart by their new values, if their old rows have no other field.
        Fields row = after != null
                        && before.names().stream().allMatch(key::contains)
                        && keyOf(after).equals(keyOf(arrived.before()))
                        && LogPositions.withinStream(leaving).equals(LogPositions.withinStream(arriving))
                ? after
                : before;
        return row.names().stream()
                .filter(field -> !key.contains(field))
                // A blank proves too little to undo a plain delete, whose sender may give only the key.
                .filter(field -> after != null || !KeyCodec.isBlank(row.get(field)))
                .anyMatch(field -> differ(row.get(field), arrived.after().get(field))
                        && differ(row.get(field), arrived.before().get(field)));
    }

    private static boolean differ(@Nullable Object one, @Nullable Object other) {
        return !Objects.equals(one, other) && !StandIns.isUnavailable(one) && !StandIns.isUnavailable(other);
    }

    private List<@Nullable Object> keyOf(Fields row) {
        return Arrays.asList(key.of(row).cells());
    }
}
