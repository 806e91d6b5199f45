package dev.hindsight.remote;

import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

final class SqlServerDialect implements SqlDialect {

    /** It has no read-only transactions, and needs no semicolon between statements. These words are all reserved. */
    private static final SelectStatement.Syntax SYNTAX = new SelectStatement.Syntax(
            """
            '[^']*+' | "[^"]*+" | \\[(?:[^\\]]++|]])*+] | --[^\\r\\n]*+
            """,
            Set.of(("? into insert update delete truncate create alter drop grant revoke deny exec execute commit"
                            + " rollback backup restore dbcc kill reconfigure shutdown updatetext writetext")
                    .split(" ", -1)),
            "?");

    @Override
    public Map<String, String> properties(Duration connectTimeout) {
        return Map.of(
                "loginTimeout",
                String.valueOf(connectTimeout.toSeconds()),
                "socketTimeout",
                String.valueOf(connectTimeout.toMillis()),
                "applicationName",
                "hindsight source",
                "responseBuffering",
                "adaptive");
    }

    @Override
    public SelectStatement.Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public String quote(String name) {
        return '[' + name.replace("]", "]]") + ']';
    }

    @Override
    public String digest(List<ResultField> fields) {
        return fields.stream()
                .map(field -> quote(field.name()) + " as c" + field.position())
                .collect(Collectors.joining(
                        ", ",
                        "convert(char(64), hashbytes('SHA2_256', (select ",
                        " for json path, include_null_values)), 2)"));
    }

    @Override
    public Getter getter(ResultField field) {
        return field.typeName().equals("datetimeoffset")
                ? row -> row.getObject(field.position(), OffsetDateTime.class)
                : SqlDialect.super.getter(field);
    }
}
