package dev.hindsight.delivery.facts;

import dev.hindsight.delivery.facts.sql.FactColumn;
import dev.hindsight.delivery.facts.sql.FactDialect;
import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.value.ColumnType;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One of the values by which a fact's member is found.
 *
 * @param column the target's column that it must equal
 * @param nullable whether null equals null here, as in a nullable part of the key
 * @param value the fact's value in the type of that column, as SQL
 * @param search turns such a value into one that an index on the facts' own column finds, if any does
 * @param own that column, as SQL
 */
record MemberPart(
        RelationColumn column,
        boolean nullable,
        String value,
        @Nullable UnaryOperator<String> search,
        String own) {

    /**
     * Reads a column of the facts as a lookup would read it for this column of the dimension.
     *
     * @param own the facts' column, as SQL
     */
    static MemberPart of(
            FactDialect dialect, KeysTable keys, Column matched, boolean isKey, FactColumn column, String own) {
        RelationColumn target = keys.columnOf(matched);
        boolean nullable = isKey && matched.nullable();
        if (column.kind() == FactColumn.Kind.LOCAL_TIME) {
            return new MemberPart(
                    target, nullable, dialect.instantOf(own, keys.scale().zone()), null, own);
        }
        if (matched.type() != ColumnType.TEXT) {
            String value = matched.type() == ColumnType.INTEGER ? dialect.whole(column, own) : own;
            return new MemberPart(target, nullable, value, UnaryOperator.identity(), own);
        }
        String text = dialect.text(dialect.withoutPoint(column, own), matched.letterCase());
        // Blank text counts as null. No member has it in a part of the key that is not nullable, so that needs no test.
        String value = isKey && !nullable
                ? text
                : "case when regexp_replace(%1$s, '^[[:space:]]+', '') <> '' then %1$s end".formatted(text);
        return new MemberPart(
                target,
                nullable,
                value,
                matched.letterCase() == null ? other -> dialect.searchedIn(column, other) : null,
                own);
    }

    /** A condition that the fact's value is this one, which is not null. */
    String is(String other) {
        String exact = value + " = " + other;
        return search == null || value.equals(own) ? exact : own + " = " + search.apply(other) + " and " + exact;
    }
}
