package dev.hindsight.testing;

import dev.hindsight.model.Spelling;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.definition.FeedOverrides;
import dev.hindsight.model.definition.Guards;
import dev.hindsight.model.definition.HistoryRules;
import dev.hindsight.model.definition.InputMapping;
import dev.hindsight.model.definition.Presentation;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.time.Grain;
import dev.hindsight.model.value.ColumnType;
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
        return of(HistoryRules.OnDelete.CLOSE, null, columns);
    }

    public static Definition withFeeds(Definition definition, Feed... feeds) {
        return new Definition(
                definition.key(),
                definition.columns(),
                definition.references(),
                List.of(feeds),
                definition.rules(),
                definition.input(),
                definition.guards(),
                definition.presentation());
    }

    public static Definition withGrain(Definition definition, Grain grain) {
        HistoryRules rules = definition.rules();
        return new Definition(
                definition.key(),
                definition.columns(),
                definition.references(),
                definition.feeds(),
                new HistoryRules(
                        rules.scdType(), grain, rules.timeZone(), rules.onDelete(), rules.firstVersionFrom(), null),
                definition.input(),
                definition.guards(),
                definition.presentation());
    }

    /** The definition with every column of one type. */
    public static Definition withScdType(Definition definition, ScdType type) {
        Definition typed = of(
                definition.rules().onDelete(),
                definition.rules().firstVersionFrom(),
                definition.columns().stream()
                        .map(column -> column.name() + (column.backfill() ? "!" : "") + ":text:" + type.number())
                        .toArray(String[]::new));
        return withFeeds(
                withGrain(typed, definition.rules().grain()), definition.feeds().toArray(Feed[]::new));
    }

    public static Feed feed(int id, String name, boolean enriches, @Nullable LocalDate until) {
        return new Feed(id, name, enriches, until, FeedOverrides.NONE, null);
    }

    /** A column whose name ends in {@code !} is backfilled. */
    public static Definition of(
            HistoryRules.OnDelete onDelete, @Nullable LocalDate firstVersionFrom, String... columns) {
        List<Column> listed = new ArrayList<>();
        for (String column : columns) {
            String[] parts = column.split(":", -1);
            listed.add(new Column(
                    listed.size() + 1,
                    parts[0].replace("!", ""),
                    parts.length > 1
                            ? Spelling.parse(ColumnType.class, parts[1]).orElseThrow()
                            : ColumnType.TEXT,
                    List.of(),
                    parts.length > 2 ? ScdType.of(Integer.parseInt(parts[2])).orElseThrow() : null,
                    parts[0].endsWith("!"),
                    false,
                    null,
                    List.of(),
                    null,
                    List.of(),
                    null,
                    null));
        }
        return new Definition(
                List.of(listed.get(0).name()),
                listed,
                List.of(),
                List.of(feed(1, Feed.MAIN, false, null)),
                new HistoryRules(ScdType.TYPE_2, Grain.DAY, ZoneId.of("UTC"), onDelete, firstVersionFrom, null),
                new InputMapping(null, List.of(), null, List.of(), List.of(), List.of(), Map.of()),
                new Guards(Guards.RepeatedSnapshot.REPLACE, BigDecimal.valueOf(25), BigDecimal.valueOf(100), null),
                new Presentation(LocalDate.of(9999, 12, 31), Presentation.ValidTo.EXCLUSIVE, Map.of(), null));
    }
}
