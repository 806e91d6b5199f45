package dev.hindsight.store;

import dev.hindsight.history.fold.Version;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.time.Grain;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.model.value.Values;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of a dimension's version table under one definition, and how a row goes in and comes out. */
public final class VersionLayout {

    private static final String FIXED_COLUMNS =
            "member_key, surrogate_key, version_number, valid_from, valid_to, deleted_at,"
                    + " living_from, issued_from, row_added_at, row_updated_at, written_revision";

    private static final int FIXED_COUNT = 11;

    private final Definition definition;
    private final TimeScale scale;
    private final List<Cell> cells;
    private final Map<String, ColumnType> types = new LinkedHashMap<>();
    private final Map<String, Cell> cellsByColumn = new HashMap<>();
    private final List<String> storedColumns;

    public VersionLayout(Definition definition) {
        this.definition = definition;
        scale = definition.timeScale();
        cells = definition.cells();
        for (Cell cell : cells) {
            types.put(columnOf(cell), cell.type());
            cell.column().formerTypes().forEach(former -> types.put(formerColumnOf(cell, former), former));
            storedColumnsOf(cell).forEach(column -> cellsByColumn.put(column, cell));
        }
        storedColumns = Stream.concat(Stream.of(FIXED_COLUMNS.split(", ")), types.keySet().stream())
                .toList();
    }

    public Definition definition() {
        return definition;
    }

    public TimeScale scale() {
        return scale;
    }

    /** A name for the cell that stays the same when its column is renamed or widened. */
    public static String identityOf(Cell cell) {
        return Spelling.of(cell.aspect()) + "_" + cell.column().id();
    }

    /** The column that a cell is written to. A widened column has a new name, so a reader that has not heard of that fails and starts over. */
    public static String columnOf(Cell cell) {
        return identityOf(cell) + (cell.column().formerTypes().isEmpty() ? "" : "_as_" + Spelling.of(cell.type()));
    }

    /**
     * A cell's value in a stored row. Widening a column adds a new one beside the old, since converting the old would
     * rewrite the table, which then looks empty to transactions that began before.
     */
    public static String valueOf(Cell cell, ZoneId zone) {
        List<ColumnType> former = cell.column().formerTypes();
        String value = former.isEmpty() ? columnOf(cell) : formerColumnOf(cell, former.get(0));
        for (int index = 0; index < former.size(); index++) {
            boolean last = index + 1 == former.size();
            ColumnType wider = last ? cell.type() : former.get(index + 1);
            value = "coalesce(%s, %s)"
                    .formatted(
                            last ? columnOf(cell) : formerColumnOf(cell, wider),
                            Sql.widen(value, former.get(index), wider, zone));
        }
        return value;
    }

    public static Stream<String> storedColumnsOf(Cell cell) {
        return Stream.concat(
                Stream.of(columnOf(cell)),
                cell.column().formerTypes().stream().map(former -> formerColumnOf(cell, former)));
    }

    /** The column that holds a cell in the rows that were written before it was widened. */
    public static String formerColumnOf(Cell cell, ColumnType formerType) {
        return identityOf(cell) + "_was_" + Spelling.of(formerType);
    }

    /** The condition that a row is living at a time, given as SQL in the validity's type. */
    public static String livingAt(String time) {
        return "(living_from <= %1$s and valid_to > %1$s and (deleted_at is null or deleted_at > %1$s))"
                .formatted(time);
    }

    public static String validAt(String time) {
        return "(valid_from <= %1$s and valid_to > %1$s)".formatted(time);
    }

    /** The columns that a row is written to. */
    public String writtenColumns() {
        return withCells(VersionLayout::columnOf);
    }

    /** All the columns that the table has, those of former types too. */
    public List<String> storedColumns() {
        return storedColumns;
    }

    /** The type of each table column that holds a cell. */
    public Map<String, ColumnType> cellTypes() {
        return Collections.unmodifiableMap(types);
    }

    /** The cell that a table column holds, if it holds one. */
    public Optional<Cell> cellIn(String column) {
        return Optional.ofNullable(cellsByColumn.get(column));
    }

    /** The number of {@link #writtenColumns}, and of the {@link #selectList}. */
    public int width() {
        return FIXED_COUNT + cells.size();
    }

    /** The select list that {@link #read} takes. */
    public String selectList() {
        return selectListFrom(this);
    }

    /** The select list that {@link #readWith} takes. */
    public static String selectListWithoutValues() {
        return FIXED_COLUMNS;
    }

    /**
     * The select list for a table that may still have another layout's columns. It names each type, so that a statement
     * that was prepared for other types is not used.
     */
    public String selectListFrom(VersionLayout stored) {
        Map<String, Cell> storedCells =
                stored.cells.stream().collect(Collectors.toMap(VersionLayout::identityOf, Function.identity()));
        return withCells(cell -> {
            Cell was = storedCells.get(identityOf(cell));
            return was == null
                    ? "null::" + Sql.type(cell.type())
                    : Sql.widen(valueOf(was, scale.zone()), was.type(), cell.type(), scale.zone());
        });
    }

    public VersionRow read(ResultSet row) throws SQLException {
        return read(row, values -> {});
    }

    /** Reads a row, and lets {@code sharing} replace the values of its cells by equal ones. */
    public VersionRow read(ResultSet row, Consumer<@Nullable Object[]> sharing) throws SQLException {
        @Nullable Object[] values = new Object[cells.size()];
        for (int cell = 0; cell < values.length; cell++) {
            values[cell] = Sql.read(row, FIXED_COUNT + 1 + cell, cells.get(cell).type());
        }
        sharing.accept(values);
        return readWith(new Values(values), row);
    }

    /** Reads all of a row but its cells, in whose place it puts these. */
    public VersionRow readWith(Values values, ResultSet row) throws SQLException {
        var version = new Version(
                row.getInt(3),
                Objects.requireNonNull(Sql.readTick(row, 4, scale)),
                Objects.requireNonNull(Sql.readTick(row, 5, scale)),
                Sql.readTick(row, 6, scale),
                Sql.readTick(row, 7, scale),
                values);
        return new VersionRow(
                new MemberKey(row.getBytes(1)),
                new SurrogateKey(row.getLong(2)),
                Objects.requireNonNull(Sql.readTick(row, 8, scale)),
                version,
                (Instant) Objects.requireNonNull(Sql.read(row, 9, ColumnType.TIMESTAMP)),
                (Instant) Sql.read(row, 10, ColumnType.TIMESTAMP),
                row.getLong(11));
    }

    public void write(VersionRow row, CopyBuffer out) {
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
