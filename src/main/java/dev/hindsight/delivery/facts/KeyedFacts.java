package dev.hindsight.delivery.facts;

import dev.hindsight.delivery.facts.sql.FactColumn;
import dev.hindsight.delivery.facts.sql.FactDialect;
import dev.hindsight.delivery.facts.sql.FactTable;
import dev.hindsight.delivery.facts.sql.ScratchTable;
import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.platform.StrictJson;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One listing, checked against the dimension and against the catalog of the facts' database. In its SQL, the target's
 * row for the key that a fact has now is called {@code held}.
 *
 * @param alias of the facts' table in every statement
 * @param memberColumns none if the member is the one that the fact's key resolves to
 * @param firstOpenDay the later of the listing's {@code since} and the dimension's horizon
 */
record KeyedFacts(
        FactListing listing,
        FactTable table,
        String alias,
        FactColumn keyColumn,
        FactTime time,
        List<FactColumn> memberColumns,
        List<MemberPart> member,
        @Nullable LocalDate firstOpenDay) {

    static KeyedFacts of(int position, FactListing listing, FactTable table, KeysTable keys) {
        FactDialect dialect = keys.dialect();
        String path = "facts[" + position + "]";
        String alias = "fact_" + position;
        Function<FactColumn, String> own = column -> alias + "." + dialect.quote(column.name());
        List<String> names = listing.memberColumns();

        FactColumn key = table.require(
                path + ".keyColumn",
                listing.keyColumn(),
                column -> column.isNumber() && (names == null || column.kind() != FactColumn.Kind.UNSIGNED),
                "an integer that can be -1");
        if (key.isDerived()) {
            throw StrictJson.fault(
                    path + ".keyColumn",
                    "names a column that is generated, or that a target writes. Give the surrogate key a column of its own");
        }
        FactColumn time = table.require(
                path + ".asOfColumn",
                listing.asOfColumn(),
                FactTime::canBeIn,
                "a date, a timestamp, or an integer such as 20240301");

        List<FactColumn> columns = new ArrayList<>();
        List<MemberPart> member = new ArrayList<>();
        for (Column matched : listing.matchedColumns(path, keys.definition())) {
            if (names == null) {
                String held = keys.of("held", keys.columnOf(matched));
                member.add(new MemberPart(keys.columnOf(matched), matched.nullable(), held, null, held));
            } else {
                FactColumn column = table.require(
                        path + ".memberColumns",
                        names.get(columns.size()),
                        found -> found.canHold(matched.type()),
                        "one that holds %s, as the dimension's %s does"
                                .formatted(Spelling.of(matched.type()), matched.name()));
                columns.add(column);
                member.add(MemberPart.of(dialect, keys, matched, listing.by() == null, column, own.apply(column)));
            }
        }
        return new KeyedFacts(
                listing,
                table,
                alias,
                key,
                new FactTime(dialect, time, own.apply(time), keys.scale()),
                columns,
                member,
                Stream.of(listing.since(), keys.rows().reading().dimension().horizonDay())
                        .filter(Objects::nonNull)
                        .max(Comparator.naturalOrder())
                        .orElse(null));
    }

    boolean namesItsMember() {
        return !memberColumns.isEmpty();
    }

    /** Whether several members can have the values that a fact names. */
    boolean mayBeAmbiguous() {
        return listing.by() != null;
    }

    /** The fact's key, as SQL. */
    String key() {
        return alias + "." + time.dialect().quote(keyColumn.name());
    }

    /** A condition that the fact is neither in closed books nor before the horizon. */
    String isOpenToChange() {
        return firstOpenDay == null ? "true" : time.isNotBefore(firstOpenDay);
    }

    List<RelationColumn> matchedColumns() {
        return member.stream().map(MemberPart::column).toList();
    }

    /** The columns of a scratch table that hold the member's values. */
    List<FactDialect.Field> memberFields() {
        return IntStream.range(0, member.size())
                .mapToObj(part -> new FactDialect.Field(
                        "member_" + part, member.get(part).column().type()))
                .toList();
    }

    List<String> memberFieldsOf(String table) {
        return memberFields().stream().map(field -> table + "." + field.name()).toList();
    }

    /** A condition that a row of the target's table shows these values, one for each part of the member. */
    String areShownBy(KeysTable keys, String row, List<String> values) {
        return IntStream.range(0, member.size())
                .mapToObj(part -> {
                    String shown = keys.of(row, member.get(part).column());
                    return member.get(part).nullable()
                            ? keys.dialect().same(shown, values.get(part))
                            : shown + " = " + values.get(part);
                })
                .collect(Collectors.joining(" and "));
    }

    /** A select list that gives each of the {@link #memberFields} a value. */
    String asMemberFields(Function<MemberPart, String> value) {
        return IntStream.range(0, member.size())
                .mapToObj(part -> value.apply(member.get(part)) + " as "
                        + memberFields().get(part).name())
                .collect(Collectors.joining(", "));
    }

    /** How a fact is compared with each of the {@link #memberFields}. */
    List<ScratchTable.Comparison> memberComparisons() {
        return IntStream.range(0, member.size())
                .mapToObj(part -> new ScratchTable.Comparison(
                        memberFields().get(part).name(), member.get(part).value(), member.get(part)::is))
                .toList();
    }

    /**
     * The conditions that join facts to those rows of a scratch table that meet a filter. It has the {@link #memberFields}, and in
     * {@code differs_from} the time from which their facts are wanted.
     */
    List<String> joinsTo(ScratchTable changes, String filter) {
        List<String> values = memberFieldsOf(changes.name());
        String canMatch = IntStream.range(0, values.size())
                .filter(part -> !member.get(part).nullable())
                .mapToObj(part -> " and " + values.get(part) + " is not null")
                .collect(Collectors.joining());
        return changes.joins(memberComparisons(), filter + canMatch).stream()
                .map(join -> join + " and " + time.mayBeFrom(changes.of("differs_from")))
                .toList();
    }

    /** The table and the column, for a message. */
    String title() {
        return table.name() + "." + keyColumn.name();
    }

    /** A sentence for each index that would spare a run from reading every fact. */
    List<String> missingIndexes() {
        List<String> warnings = new ArrayList<>();
        if (!isIndexed(keyColumn)) {
            warnings.add(missingIndex(List.of(keyColumn)));
        }
        List<FactColumn> searchable = IntStream.range(0, memberColumns.size())
                .filter(part -> member.get(part).search() != null)
                .mapToObj(memberColumns::get)
                .toList();
        if (namesItsMember() && searchable.isEmpty()) {
            if (memberColumns.stream().noneMatch(this::isInIndexedExpression)) {
                warnings.add(
                        "Each run after a revision reads all of %s, since its memberColumns are converted before they are compared. In PostgreSQL, an index on this expression spares that: %s."
                                .formatted(
                                        table.name(),
                                        Excerpt.of(member.get(0).value().replace(alias + ".", ""))));
            }
        } else if (namesItsMember() && searchable.stream().noneMatch(this::isIndexed)) {
            warnings.add(missingIndex(searchable));
        }
        return warnings;
    }

    private boolean isIndexed(FactColumn column) {
        return table.indexes().stream().anyMatch(index -> index.first().equals(column.name()));
    }

    private boolean isInIndexedExpression(FactColumn column) {
        return table.indexes().stream()
                .anyMatch(index -> index.isOfExpression() && index.first().contains(column.name()));
    }

    private String missingIndex(List<FactColumn> columns) {
        return "Table %s has no index on (%s, %s), so runs read all of it."
                .formatted(
                        table.name(),
                        columns.stream().map(FactColumn::name).collect(Collectors.joining(", ")),
                        time.column().name());
    }
}
