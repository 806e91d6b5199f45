package dev.hindsight.store;

import dev.hindsight.model.Spelling;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.LetterCase;
import dev.hindsight.model.definition.Reference;
import java.util.ArrayList;
import java.util.List;

/** Does in SQL what {@link KeyCodec} does, for the views that must find a member from values. */
public final class KeySql {

    private KeySql() {}

    /**
     * The member that a row of the version table names by a reference to its own dimension. It is null if any of the values is.
     */
    public static String parentOf(Reference reference, DimensionTables tables) {
        Definition definition = tables.definition();
        List<String> parts = new ArrayList<>();
        for (Column column : definition.columnsOf(reference)) {
            Column key = definition.keyColumns().get(parts.size());
            String value = VersionLayout.valueOf(new Cell(column, Cell.Aspect.VALUE), definition.timeZone());
            LetterCase letterCase = key.letterCase();
            if (letterCase != null && letterCase != column.letterCase()) {
                String unicode = tables.list(SqlFragment.of(Sql.UNICODE_COLLATION), (row, number) -> row.getString(1))
                        .get(0);
                value = "%s(%s collate %s)".formatted(Spelling.of(letterCase), value, Sql.identifier(unicode));
            }
            parts.add(encode(value, key));
        }
        return String.join(" || ", parts);
    }

    private static String encode(String value, Column key) {
        String notNull = key.nullable() ? "01" : "";
        return switch (key.type()) {
            case TEXT -> "convert_to(nullif(%s, ''), 'UTF8') || decode('00', 'hex')".formatted(value);
            case INTEGER ->
                "%s || decode(case %s when %d then '%s' else '' end, 'hex')"
                        .formatted(int64(value), value, Long.MIN_VALUE, notNull);
            case DECIMAL -> decimal(value);
            case BOOLEAN ->
                "decode(case %s when true then '01' when false then '00%s' end, 'hex')".formatted(value, notNull);
            case DATE -> int32(value + " - date '1970-01-01'");
            case TIMESTAMP -> int64("(extract(epoch from " + value + ") * 1000000)::bigint");
            case JSON -> throw new IllegalStateException("A key has no json column");
        };
    }

    /** The inverted digits 0 to 9 are the bytes cf to c6. */
    private static String decimal(String value) {
        String unscaled = "ltrim(replace(abs(%s)::text, '.', ''), '0')".formatted(value);
        String magnitude = "(length(%s) - scale(%s))".formatted(unscaled, value);
        return """
                case sign(%1$s)
                    when 0 then decode('02', 'hex')
                    when 1 then decode('03', 'hex') || %3$s || convert_to(%2$s, 'UTF8') || decode('00', 'hex')
                    when -1 then decode('01', 'hex') || %4$s
                        || decode(regexp_replace(translate(%2$s, '0123456789', 'fedcba9876'), '.', E'c\\\\&', 'g') || 'ff', 'hex')
                end""".formatted(value, "rtrim(" + unscaled + ", '0')", int32(magnitude), int32("~" + magnitude));
    }

    private static String int32(String value) {
        return "int4send((%s) # '%d'::integer)".formatted(value, Integer.MIN_VALUE);
    }

    private static String int64(String value) {
        return "int8send((%s) # '%d'::bigint)".formatted(value, Long.MIN_VALUE);
    }
}
