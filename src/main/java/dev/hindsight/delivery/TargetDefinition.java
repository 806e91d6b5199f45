package dev.hindsight.delivery;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.hindsight.delivery.facts.FactListing;
import dev.hindsight.delivery.rows.RelationKind;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.platform.StrictJson;
import dev.hindsight.relations.Hierarchy;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Schema(
        description =
                "A table in another database or an Iceberg catalog, to be kept equal to one of the dimension's SQL relations")
@JsonInclude(JsonInclude.Include.NON_NULL)
record TargetDefinition(
        @Schema(description = "A writable connection's id, from the server's configuration", example = "bi")
        @JsonProperty(required = true)
        @JsonSetter(nulls = Nulls.FAIL)
        String connection,

        @Schema(
                description =
                        "A table that Hindsight is to make, in a schema that exists. In Iceberg, `namespace.table`.",
                example = "mart.dim_customer")
        @JsonProperty(required = true)
        @JsonSetter(nulls = Nulls.FAIL)
        String table,

        @JsonProperty(required = true) @JsonSetter(nulls = Nulls.FAIL)
        RelationKind relation,

        @Schema(description = "The attributes that the table gets, if not all. The others never reach that database.")
        @Nullable
        List<String> columns,

        @Schema(description = "For a `keys` target, the tables in its database whose keys it keeps right") @Nullable
        List<FactListing> facts,

        @Schema(
                description =
                        "For an Iceberg table, the least time from one write to the next that nobody requested. An erasure does not wait.",
                defaultValue = "PT5M",
                example = "PT1H")
        @Nullable
        String minInterval) {

    private static final int MAX_LISTINGS = 200;
    private static final Duration MAX_INTERVAL = Duration.ofDays(366);

    List<FactListing> listings() {
        return Objects.requireNonNullElse(facts, List.of());
    }

    TargetDefinition withoutFacts() {
        return new TargetDefinition(connection, table, relation, columns, null, minInterval);
    }

    TargetDefinition withMinInterval(String interval) {
        return new TargetDefinition(connection, table, relation, columns, facts, interval);
    }

    /** How long the table rests after a write. */
    Duration rest() {
        try {
            Duration rest = minInterval == null ? Duration.ZERO : Duration.parse(minInterval);
            if (!rest.isNegative() && rest.compareTo(MAX_INTERVAL) <= 0) {
                return rest;
            }
        } catch (DateTimeParseException unreadable) {
            // The message below serves for both.
        }
        throw StrictJson.fault(
                "minInterval",
                "is %s, and must be a duration from PT0S to P366D, such as PT15M or PT1H"
                        .formatted(Excerpt.quoted(String.valueOf(minInterval))));
    }

    /** Which of the dimension's columns the table gets. */
    Predicate<Column> delivered(Definition dimension) {
        return column -> columns == null
                || columns.contains(column.name())
                || dimension.key().contains(column.name());
    }

    /** This target with other names for the dimension's columns. One that has none any more leaves {@code columns}. */
    TargetDefinition renamed(Function<String, Optional<String>> names) {
        return new TargetDefinition(
                connection,
                table,
                relation,
                columns == null
                        ? null
                        : columns.stream().map(names).flatMap(Optional::stream).toList(),
                facts == null
                        ? null
                        : facts.stream()
                                .map(listing -> listing.withBy(
                                        listing.by() == null
                                                ? null
                                                : listing.by().stream()
                                                        .map(name -> names.apply(name)
                                                                .orElse(name))
                                                        .toList()))
                                .toList(),
                minInterval);
    }

    /** Refuses what is wrong whatever the dimension has. */
    void check() {
        rest();
        if (!listings().isEmpty() && relation != RelationKind.KEYS) {
            throw StrictJson.fault(
                    "facts",
                    "needs the relation keys, since only that shows the version of every key that a fact can hold");
        }
        if (listings().size() > MAX_LISTINGS) {
            throw ErrorCode.LIMIT_EXCEEDED.problem("A target may list " + MAX_LISTINGS + " columns of facts.");
        }
        for (int at = 0; at < listings().size(); at++) {
            FactListing listing = listings().get(at);
            listing.check("facts[" + at + "]");
            if (listings().subList(0, at).stream().anyMatch(listing::clashesWith)) {
                throw StrictJson.fault(
                        "facts[" + at + "]",
                        "and an earlier entry share a column that one of them writes. Give each key a column of its own");
            }
        }
    }

    void checkAgainst(Definition dimension) {
        if (relation == RelationKind.HIERARCHY && !new Hierarchy(dimension).exists()) {
            throw StrictJson.fault("relation", "is hierarchy, and the dimension has no reference to itself");
        }
        checkColumnsAgainst(dimension);
    }

    void checkColumnsAgainst(Definition dimension) {
        Stream.ofNullable(columns)
                .flatMap(List::stream)
                .filter(name -> dimension.column(name).isEmpty())
                .findFirst()
                .ifPresent(name -> {
                    throw StrictJson.fault(
                            "columns",
                            "has the name %s, and the dimension's attributes are %s"
                                    .formatted(
                                            Excerpt.quoted(name),
                                            Excerpt.of(dimension.attributes().stream()
                                                    .map(Column::name)
                                                    .collect(Collectors.joining(", ")))));
                });
        for (int at = 0; at < listings().size(); at++) {
            if (!listings().get(at).matchedColumns("facts[" + at + "]", dimension).stream()
                    .allMatch(delivered(dimension))) {
                throw StrictJson.fault(
                        "facts[" + at + "].by",
                        "names a column that columns leaves out. Facts are matched in the target's database, so it must get that column");
            }
        }
    }
}
