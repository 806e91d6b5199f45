package dev.hindsight.testing;

import dev.hindsight.model.Column;
import dev.hindsight.model.ColumnType;
import dev.hindsight.model.Definition;
import dev.hindsight.model.Grain;
import dev.hindsight.model.ScdType;
import dev.hindsight.model.Spelling;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Definitions for tests that need no service. */
public final class Definitions {

    private Definitions() {}

    /** By the day in UTC, with the first column as the key. Each is {@code name:type:scdType}, or a start of that. */
    public static Definition of(String... columns) {
        return of(Definition.OnDelete.CLOSE, null, columns);
    }

    /** A column whose name ends in {@code !} is backfilled. */
    public static Definition of(Definition.OnDelete onDelete, @Nullable LocalDate firstVersionFrom, String... columns) {
        List<Column> listed = new ArrayList<>();
        for (String column : columns) {
            String[] parts = column.split(":", -1);
            listed.add(new Column(
                    listed.size() + 1,
                    parts[0].replace("!", ""),
                    parts.length > 1
                            ? Spelling.parse(ColumnType.class, parts[1]).orElseThrow()
                            : ColumnType.TEXT,
                    parts.length > 2 ? ScdType.of(Integer.parseInt(parts[2])).orElseThrow() : null,
                    parts[0].endsWith("!"),
                    List.of(),
                    null,
                    null));
        }
        return new Definition(
                List.of(listed.get(0).name()),
                listed,
                ScdType.TYPE_2,
                Grain.DAY,
                ZoneId.of("UTC"),
                null,
                null,
                List.of(),
                List.of(),
                onDelete,
                firstVersionFrom,
                LocalDate.of(9999, 12, 31),
                Definition.ValidTo.EXCLUSIVE,
                Definition.RepeatedSnapshot.REPLACE,
                BigDecimal.valueOf(25),
                null,
                Map.of());
    }
}
