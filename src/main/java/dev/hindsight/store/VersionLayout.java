package dev.hindsight.store;

import dev.hindsight.history.Version;
import dev.hindsight.history.VersionRow;
import dev.hindsight.model.Cell;
import dev.hindsight.model.ColumnType;
import dev.hindsight.model.Definition;
import dev.hindsight.model.Grain;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.SurrogateKey;
import dev.hindsight.model.TimeScale;
import dev.hindsight.model.Values;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The columns of a dimension's version table under one definition, and how a row goes in and comes out. */
public final class VersionLayout {

    static final String FIXED_COLUMNS = "member_key, surrogate_key, version_number, valid_from, valid_to, deleted_at,"
            + " living_from, issued_from, row_added_at, row_updated_at, written_revision";

    private static final int FIXED_COUNT = 11;

    private final TimeScale scale;
    private final List<Cell> cells;
    private final String columns;

    public VersionLayout(Definition definition) {
        scale = definition.timeScale();
        cells = definition.cells();
        columns = withCells(VersionLayout::columnOf);
    }

    /** Named by the column's id, so that a rename touches no table. */
    public static String columnOf(Cell cell) {
        return Spelling.of(cell.aspect()) + "_" + cell.column().id();
    }

    /** The condition that a row is living at a time, given as SQL in the validity's type. */
    public static String livingAt(String time) {
        return "(living_from <= %1$s and valid_to > %1$s and (deleted_at is null or deleted_at > %1$s))"
                .formatted(time);
    }

    public static String validAt(String time) {
        return "(valid_from <= %1$s and valid_to > %1$s)".formatted(time);
    }

    TimeScale scale() {
        return scale;
    }

    public String columns() {
        return columns;
    }

    /** The number of {@link #columns}. */
    public int width() {
        return FIXED_COUNT + cells.size();
    }

    /**
     * A select list that gives {@link #columns} from a table that may still have another definition's. It names each
     * type, so that a statement prepared before a column was widened is not used after.
     */
    String columnsFrom(Definition stored) {
        Map<String, ColumnType> types = typesOf(stored);
        return withCells(cell -> {
            ColumnType type = types.get(columnOf(cell));
            return type == null
                    ? "null::" + Sql.type(cell.type())
                    : Sql.widen(columnOf(cell), type, cell.type(), scale.zone());
        });
    }

    /** The type of each cell's table column. */
    static Map<String, ColumnType> typesOf(Definition definition) {
        Map<String, ColumnType> types = new LinkedHashMap<>();
        definition.cells().forEach(cell -> types.put(columnOf(cell), cell.type()));
        return types;
    }

    public VersionRow read(ResultSet row) throws SQLException {
        @Nullable Object[] values = new Object[cells.size()];
        for (int cell = 0; cell < values.length; cell++) {
            values[cell] = Sql.read(row, FIXED_COUNT + 1 + cell, cells.get(cell).type());
        }
        var version = new Version(
                row.getInt(3),
                Objects.requireNonNull(Sql.readTick(row, 4, scale)),
                Objects.requireNonNull(Sql.readTick(row, 5, scale)),
                Sql.readTick(row, 6, scale),
                Sql.readTick(row, 7, scale),
                new Values(values));
        return new VersionRow(
                new MemberKey(row.getBytes(1)),
                new SurrogateKey(row.getLong(2)),
                Objects.requireNonNull(Sql.readTick(row, 8, scale)),
                version,
                (Instant) Objects.requireNonNull(Sql.read(row, 9, ColumnType.TIMESTAMP)),
                (Instant) Sql.read(row, 10, ColumnType.TIMESTAMP),
                row.getLong(11));
    }

    void write(VersionRow row, CopyBuffer out) {
        Version version = row.version();
        Grain grain = scale.grain();
        out.bytes(row.member().bytes())
                .bigint(row.surrogateKey().value())
                .integer(version.number())
                .tick(version.validFrom(), grain)
                .tick(version.validTo(), grain)
                .tick(version.deletedAt(), grain)
                .tick(version.livingFrom(), grain)
                .tick(row.issuedFrom(), grain)
                .value(row.addedAt())
                .value(row.updatedAt())
                .bigint(row.writtenRevision());
        for (int cell = 0; cell < cells.size(); cell++) {
            out.value(version.cells().get(cell));
        }
    }

    private String withCells(Function<Cell, String> expression) {
        return cells.stream().map(expression).collect(Collectors.joining(", ", FIXED_COLUMNS + ", ", ""));
    }
}
