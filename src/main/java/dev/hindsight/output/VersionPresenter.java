package dev.hindsight.output;

import dev.hindsight.history.fold.Version;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.time.Grain;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.JsonValue;
import dev.hindsight.model.value.MemberKey;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.util.RawValue;

/** Shows one dimension's rows as JSON, at one moment. */
public final class VersionPresenter {

    private final Definition definition;
    private final TimeScale scale;
    private final List<Cell> cells;
    private final KeyCodec keys;
    private final Tick now;

    public VersionPresenter(Definition definition, Instant now) {
        this.definition = definition;
        this.scale = definition.timeScale();
        this.cells = definition.cells();
        this.keys = new KeyCodec(definition);
        this.now = scale.cut(now);
    }

    /** A canonical value as Jackson should write it. */
    public static @Nullable Object value(@Nullable Object value) {
        return value instanceof JsonValue json ? new RawValue(json.canonical()) : value;
    }

    /** The date or instant that {@link #time} spelled. */
    public @Nullable Object parseTime(@Nullable String time) {
        if (time == null) {
            return null;
        }
        return scale.grain() == Grain.DAY ? LocalDate.parse(time) : Instant.parse(time);
    }

    public Map<String, @Nullable Object> key(MemberKey member) {
        return keys.named(member);
    }

    public VersionJson version(VersionRow row) {
        return version(row, row.surrogateKey().value());
    }

    /** Shows a row that is not stored yet, and so has no surrogate key that anybody could rely on. */
    VersionJson withoutKey(VersionRow row) {
        return version(row, null);
    }

    public @Nullable String time(@Nullable Tick tick) {
        return tick == null ? null : scale.show(tick).toString();
    }

    private VersionJson version(VersionRow row, @Nullable Long surrogateKey) {
        Version version = row.version();
        Map<String, @Nullable Object> key = new LinkedHashMap<>();
        Map<String, @Nullable Object> attributes = new LinkedHashMap<>();
        Map<String, @Nullable Object> previous = new LinkedHashMap<>();
        Map<String, @Nullable Object> current = new LinkedHashMap<>();
        definition.key().forEach(name -> key.put(name, null));
        for (int position = 0; position < cells.size(); position++) {
            String name = cells.get(position).column().name();
            Map<String, @Nullable Object> group = switch (cells.get(position).aspect()) {
                case VALUE -> key.containsKey(name) ? key : attributes;
                case PREVIOUS -> previous;
                case CURRENT -> current;
            };
            group.put(name, value(version.cells().get(position)));
        }
        return new VersionJson(
                surrogateKey,
                key,
                attributes,
                previous,
                current,
                version.number(),
                scale.show(version.validFrom()).toString(),
                time(definition.shownEnd(version.validTo())),
                version.isValidAt(now),
                version.isDeleted(),
                time(version.deletedAt()),
                version.isInferred(),
                row.addedAt(),
                row.updatedAt());
    }
}
