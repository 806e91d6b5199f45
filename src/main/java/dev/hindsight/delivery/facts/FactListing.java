package dev.hindsight.delivery.facts;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.hindsight.delivery.jdbc.QualifiedName;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.platform.StrictJson;
import dev.hindsight.remote.TableName;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Schema(description = "A column of a table of facts, which each run sets to the key that a lookup gives")
@JsonInclude(JsonInclude.Include.NON_NULL)
public record FactListing(
        @Schema(description = "A table in the target's database", example = "mart.sale")
        @JsonProperty(required = true)
        @JsonSetter(nulls = Nulls.FAIL)
        String table,

        @Schema(description = "The surrogate key, and the only column that is written", example = "customer_key")
        @JsonProperty(required = true)
        @JsonSetter(nulls = Nulls.FAIL)
        String keyColumn,

        @Schema(
                description = "The fact's time: a date, a timestamp, or an integer such as 20240301",
                example = "sold_on")
        @JsonProperty(required = true)
        @JsonSetter(nulls = Nulls.FAIL)
        String asOfColumn,

        @Schema(
                description =
                        "The fact's business key. Without it, the member is the one that the fact's key resolves to.")
        @Nullable
        List<String> memberColumns,

        @Schema(description = "The dimension's columns whose values `memberColumns` hold, if not its key") @Nullable
        List<String> by,

        @Schema(description = "Facts dated before this day are left alone") @Nullable
        LocalDate since) {

    public FactListing withBy(@Nullable List<String> names) {
        return new FactListing(table, keyColumn, asOfColumn, memberColumns, names, since);
    }

    public boolean writesTheSameAs(FactListing other) {
        return hasTableOf(other) && keyColumn.equalsIgnoreCase(other.keyColumn);
    }

    /** Whether one of the two listings writes a column that the other reads or writes. */
    public boolean clashesWith(FactListing other) {
        return writesTheSameAs(other) || (hasTableOf(other) && (reads(other.keyColumn) || other.reads(keyColumn)));
    }

    /** Refuses what is wrong whatever the dimension and the database have. The path says where the listing stands. */
    public void check(String path) {
        QualifiedName.check(path + ".table", table);
        if (reads(keyColumn)) {
            throw StrictJson.fault(
                    path + ".keyColumn",
                    "is " + Excerpt.quoted(keyColumn)
                            + ", which also holds the fact's time or member, and would be overwritten. Give the surrogate key a column of its own");
        }
        if (by != null && memberColumns == null) {
            throw StrictJson.fault(path + ".by", "needs memberColumns, the fact's columns that hold those values");
        }
    }

    /** The dimension's columns by which a fact's member is found. */
    public List<Column> matchedColumns(String path, Definition definition) {
        List<String> names = by == null ? definition.key() : by;
        if (names.isEmpty() || Set.copyOf(names).size() < names.size()) {
            throw StrictJson.fault(path + ".by", "must name some of the dimension's columns, each once");
        }
        if (memberColumns != null && memberColumns.size() != names.size()) {
            throw StrictJson.fault(
                    path + ".memberColumns",
                    "must name one column of the facts for each of these, in order: "
                            + Excerpt.of(String.join(", ", names)));
        }
        return names.stream()
                .map(name -> definition
                        .column(name)
                        .filter(column -> column.type() != ColumnType.JSON)
                        .orElseThrow(() -> StrictJson.fault(
                                path + ".by",
                                "has the name " + Excerpt.quoted(name)
                                        + ", and must name columns of the dimension that are not json")))
                .toList();
    }

    /** Only the database knows which schema a name with none is in, so it may be any. */
    private boolean hasTableOf(FactListing other) {
        TableName own = TableName.parse(table);
        TableName theirs = TableName.parse(other.table);
        return own.equals(theirs)
                || (own.name().equals(theirs.name())
                        && own.parts().size() != theirs.parts().size());
    }

    private boolean reads(String column) {
        return Stream.concat(
                        Stream.of(asOfColumn), Stream.ofNullable(memberColumns).flatMap(List::stream))
                .anyMatch(column::equalsIgnoreCase);
    }
}
