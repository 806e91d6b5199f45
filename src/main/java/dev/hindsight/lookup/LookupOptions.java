package dev.hindsight.lookup;

import dev.hindsight.api.UrlValues;
import dev.hindsight.input.spec.FieldSpec;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.definition.SystemColumn;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.output.CsvOutput;
import dev.hindsight.output.TableColumn;
import io.swagger.v3.oas.annotations.Parameter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

@ParameterObject
record LookupOptions(
        @Parameter(
                description =
                        "The fields that hold the key's parts, or the columns of `by`, in order and joined by commas, if not named as those")
        @Nullable
        String keyColumns,

        @Parameter(
                description =
                        "Find each fact's member by what these columns show at its time, and not by its key. They are joined by commas.")
        @Nullable
        String by,

        @Parameter(
                description =
                        "In CSV and Parquet, the name of the added key. Further names, after commas, are for the included columns.")
        @Nullable
        String as,

        @Parameter(description = "The field that holds each fact's time, if not `_as_of`") @Nullable
        String asOfColumn,

        @Parameter(description = "One time, or `now`, for all facts. Any time before the horizon is 410.") @Nullable
        String asOf,

        @Parameter(description = "What a miss gives: null by default, -1 for `unknown`, an inferred member for `infer`")
        @Nullable
        OnMissing onMissing,

        @Parameter(
                description =
                        "Columns to add to each answer, joined by commas: the key's too, and `previous_` and `current_` ones")
        @Nullable
        String include,

        @Parameter(description = CsvOutput.ESCAPE_FORMULAS) @Nullable
        Boolean escapeFormulas) {

    enum OnMissing {
        NULL,
        UNKNOWN,
        INFER
    }

    /** The columns by which a fact's member is found. */
    List<Column> matched(Definition definition) {
        if (by == null) {
            return definition.keyColumns();
        }
        if (onMissing == OnMissing.INFER) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "onMissing=infer cannot go with by, since such a fact does not have its member's key. Send onMissing=unknown, and look it up again later.");
        }
        List<Column> columns = UrlValues.among(
                "by",
                by,
                definition.columns().stream()
                        .filter(column -> column.type() != ColumnType.JSON)
                        .toList(),
                Column::name);
        if (columns.isEmpty()) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "by has no name. Name the columns by which to find each member, or leave it out.");
        }
        return columns;
    }

    /** Where each of those columns is in a fact. */
    List<FieldSpec> keyFields(Definition definition) {
        List<Column> key = matched(definition);
        if (keyColumns == null) {
            return key.stream()
                    .map(column -> new FieldSpec(column.name(), column.aliases(), column.type(), true))
                    .toList();
        }
        List<String> fields = UrlValues.fieldsFor("keyColumns", keyColumns, key);
        return IntStream.range(0, key.size())
                .mapToObj(part ->
                        new FieldSpec(fields.get(part), List.of(), key.get(part).type(), true))
                .toList();
    }

    /** What is added to each fact: its key, and then the included columns. */
    List<TableColumn> added(Definition definition) {
        List<TableColumn> added = new ArrayList<>();
        added.add(new TableColumn(definition.nameOf(SystemColumn.SURROGATE_KEY), ColumnType.INTEGER));
        included(definition).forEach(cell -> added.add(new TableColumn(cell.flatName(), cell.type())));
        List<String> names = as == null ? List.of() : UrlValues.fields("as", as);
        if (names.size() > added.size()) {
            throw ErrorCode.INVALID_PARAMETER.problem("as has " + names.size()
                    + " names. Give one for the key, and at most one more for each column in include.");
        }
        for (int index = 0; index < names.size(); index++) {
            added.set(index, new TableColumn(names.get(index), added.get(index).type()));
        }
        return added;
    }

    /** Names are compared as a later lookup or load would match them, so {@code Note} is taken if {@code note} is. */
    void requireNewNames(List<String> fieldsOfFacts, Definition definition) {
        Set<String> taken = new HashSet<>();
        fieldsOfFacts.forEach(field -> taken.add(FieldNames.normalize(field)));
        for (TableColumn column : added(definition)) {
            if (!taken.add(FieldNames.normalize(column.name()))) {
                throw ErrorCode.INVALID_PARAMETER.problem("The facts already have a field like "
                        + Excerpt.quoted(column.name()) + ", so it cannot be added. Choose other names with as: first"
                        + " the key's and then the included columns', such as as=ship_to_key,ship_to_city.");
            }
        }
    }

    List<Cell> included(Definition definition) {
        return include == null ? List.of() : UrlValues.among("include", include, definition.cells(), Cell::flatName);
    }

    @Nullable
    Long keyOfMiss() {
        return onMissing == null || onMissing == OnMissing.NULL ? null : SurrogateKey.UNKNOWN.value();
    }
}
