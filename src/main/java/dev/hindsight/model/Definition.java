package dev.hindsight.model;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a dimension is, with every default filled in.
 *
 * @param key the names of the business key's columns
 * @param deletedValues empty for any true boolean
 * @param systemColumns other names for generated columns, by their default names
 */
public record Definition(
        List<String> key,
        List<Column> columns,
        ScdType scdType,
        Grain grain,
        ZoneId timeZone,
        @Nullable String effectiveColumn,
        @Nullable String deletedColumn,
        List<String> deletedValues,
        List<String> ignoredColumns,
        OnDelete onDelete,
        @Nullable LocalDate firstVersionFrom,
        @Nullable LocalDate endOfTime,
        ValidTo validTo,
        RepeatedSnapshot repeatedSnapshot,
        BigDecimal maxDeletePercent,
        @Nullable String description,
        Map<String, String> systemColumns) {

    public enum OnDelete {
        CLOSE,
        FLAG
    }

    public enum ValidTo {
        EXCLUSIVE,
        INCLUSIVE
    }

    public enum RepeatedSnapshot {
        REPLACE,
        IGNORE
    }

    public TimeScale timeScale() {
        return new TimeScale(grain, timeZone);
    }

    public Optional<Column> column(String name) {
        return columns.stream().filter(column -> column.name().equals(name)).findFirst();
    }

    public Optional<Column> column(int id) {
        return columns.stream().filter(column -> column.id() == id).findFirst();
    }

    public List<Column> keyColumns() {
        return key.stream().map(name -> column(name).orElseThrow()).toList();
    }

    /** The columns outside the key. */
    public List<Column> attributes() {
        return columns.stream().filter(column -> !key.contains(column.name())).toList();
    }

    public ScdType scdTypeOf(Column attribute) {
        return Objects.requireNonNullElse(attribute.scdType(), scdType);
    }

    public List<Column> attributesWhere(Predicate<ScdType> test) {
        return attributes().stream()
                .filter(column -> test.test(scdTypeOf(column)))
                .toList();
    }

    /** Whether a member can have more than one version. */
    public boolean versioned() {
        return !attributesWhere(ScdType::opensVersions).isEmpty();
    }

    /** A member's only version must serve facts of any age. */
    public @Nullable LocalDate firstVersionsReachBackTo() {
        return firstVersionFrom != null || versioned() ? firstVersionFrom : LocalDate.of(1900, 1, 1);
    }

    /** What a version shows, in the order of its {@link Values}: the columns, previous values, latest values. */
    public List<Cell> cells() {
        return Stream.of(
                        columns.stream().map(column -> new Cell(column, Cell.Aspect.VALUE)),
                        attributesWhere(ScdType::showsPrevious).stream()
                                .map(column -> new Cell(column, Cell.Aspect.PREVIOUS)),
                        attributesWhere(ScdType.TYPE_6::equals).stream()
                                .map(column -> new Cell(column, Cell.Aspect.CURRENT)))
                .flatMap(Function.identity())
                .toList();
    }

    /** Where these columns stand in {@link #columns}, and so in a state's and a version's {@link Values}. */
    public int[] positionsOf(List<Column> some) {
        return some.stream().mapToInt(columns::indexOf).toArray();
    }

    public String nameOf(SystemColumn column) {
        return systemColumns.getOrDefault(column.defaultName(), column.defaultName());
    }

    /** A version's end as users see it. */
    public @Nullable Tick shownEnd(Tick end) {
        if (end.isOpen()) {
            return endOfTime == null ? null : Tick.of(endOfTime);
        }
        return validTo == ValidTo.INCLUSIVE ? new Tick(end.micros() - grain.micros()) : end;
    }
}
