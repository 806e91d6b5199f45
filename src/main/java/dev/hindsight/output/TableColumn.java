package dev.hindsight.output;

import dev.hindsight.model.value.ColumnType;
import java.util.List;

/** A column of an exported table. Its values are null, or canonical values of its type. */
public record TableColumn(String name, ColumnType type) {

    public static TableColumn text(String name) {
        return new TableColumn(name, ColumnType.TEXT);
    }

    public static List<String> names(List<TableColumn> columns) {
        return columns.stream().map(TableColumn::name).toList();
    }
}
