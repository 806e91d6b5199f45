package dev.hindsight.delivery.facts.sql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A temporary table in the target's database, which facts are joined to. */
public record ScratchTable(FactDialect dialect, String name) {

    private static final int PAGE_ROWS = 5000;

    /**
     * How a fact is compared with one of the table's columns.
     *
     * @param value the fact's side, as SQL
     * @param equality given the column, a condition that the fact has its value
     */
    public record Comparison(String column, String value, UnaryOperator<String> equality) {

        public static Comparison plain(String column, String value) {
            return new Comparison(column, value, other -> value + " = " + other);
        }
    }

    public interface ValueMapper<T> {
        T read(ResultSet row) throws SQLException;
    }

    public static ScratchTable create(
            FactDialect dialect, String name, String query, List<FactDialect.Field> joinedBy) {
        dialect.execute(dialect.createScratch(name, query, joinedBy));
        return new ScratchTable(dialect, name);
    }

    /** Makes one from other temporary tables, which may have neither statistics nor indexes. */
    public static ScratchTable createInOnePass(
            FactDialect dialect, String name, String query, List<FactDialect.Field> joinedBy) {
        dialect.execute(dialect.inOnePass(dialect.createScratch(name, query, joinedBy)));
        return new ScratchTable(dialect, name);
    }

    /** Sets a column from other temporary tables. Each must be indexed by what joins it to those before it. */
    public void update(String column, String value, List<String> joined, String condition) {
        dialect.execute(dialect.inOnePass(List.of(dialect.updateScratch(name, column, value, joined, condition))));
    }

    /** Reads some values once for each number in a field that the table was made to be joined by. */
    public <T> void forPages(
            FactDialect.Field number, String values, ValueMapper<T> mapper, Consumer<Map<Long, T>> pages) {
        dialect.execute(dialect.ordering(name, number));
        for (String rest = "true"; ; ) {
            List<Map.Entry<Long, T>> rows = dialect.session.list(
                    "select %1$s, %2$s as page_key from %3$s where %4$s order by page_key limit %5$d"
                            .formatted(values, number.name(), name, rest, PAGE_ROWS),
                    (row, at) -> Map.entry(row.getLong("page_key"), mapper.read(row)));
            if (!rows.isEmpty()) {
                pages.accept(rows.stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (one, same) -> one)));
            }
            if (rows.size() < PAGE_ROWS) {
                return;
            }
            rest = number.name() + " > " + rows.get(PAGE_ROWS - 1).getKey();
        }
    }

    /** The {@link #joins} to another table that has these fields too. */
    public List<String> joinsTo(ScratchTable other, List<FactDialect.Field> fields) {
        return joins(
                fields.stream()
                        .map(field -> Comparison.plain(field.name(), other.of(field.name())))
                        .toList(),
                "true");
    }

    public String of(String column) {
        return name + "." + column;
    }

    /**
     * The conditions that join facts to those rows that meet a filter, with null equal to null. No join can be hashed on
     * that, so there is one condition for each pattern of nulls that the rows have, and none if there are no rows.
     */
    public List<String> joins(List<Comparison> comparisons, String filter) {
        String nulls =
                comparisons.stream().map(each -> of(each.column()) + " is null").collect(Collectors.joining(", "));
        return dialect.session.list(
                "select distinct %s from %s where %s".formatted(nulls, name, filter), (row, number) -> {
                    List<String> conditions = new ArrayList<>(List.of(filter));
                    for (int at = 0; at < comparisons.size(); at++) {
                        Comparison each = comparisons.get(at);
                        String column = of(each.column());
                        conditions.add(
                                row.getBoolean(at + 1)
                                        ? "%s is null and %s is null".formatted(column, each.value())
                                        : each.equality().apply(column));
                    }
                    return String.join(" and ", conditions);
                });
    }
}
