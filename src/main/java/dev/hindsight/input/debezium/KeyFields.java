package dev.hindsight.input.debezium;

import dev.hindsight.input.json.JsonObjects.Fields;
import dev.hindsight.input.spec.FieldMatcher;
import dev.hindsight.input.spec.RowSpec;
import java.util.List;
import java.util.Objects;

/** The fields of an event's rows that hold the dimension's key. */
record KeyFields(RowSpec spec, FieldMatcher matcher) {

    boolean contains(String field) {
        return matcher.match(field).positions().stream()
                .anyMatch(position -> spec.wanted().get(position).key());
    }

    Fields of(Fields row) {
        List<String> key = row.names().stream().filter(this::contains).toList();
        return new Fields(key, key.stream().map(row::get).toArray());
    }

    /** Whether the key has changed. That is not known, and so false, if {@code before} lacks any part of it. */
    boolean differ(Fields before, Fields after) {
        boolean differs = false;
        for (String field : after.names()) {
            if (contains(field)) {
                Object old = before.get(field);
                Object now = after.get(field);
                if (!before.names().contains(field) || StandIns.isUnavailable(old)) {
                    return false;
                }
                differs |= !Objects.equals(old, now) && !StandIns.isUnavailable(now);
            }
        }
        return differs
                && after.names().stream()
                        .filter(this::contains)
                        .map(before::get)
                        .anyMatch(old -> old != null && !old.equals(""));
    }
}
