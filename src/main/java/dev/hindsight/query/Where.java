package dev.hindsight.query;

import dev.hindsight.model.MemberKey;
import dev.hindsight.model.TimeScale;
import dev.hindsight.store.Sql;
import dev.hindsight.store.VersionLayout;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A condition on version rows, with its parameters. */
record Where(String sql, List<Object> arguments) {

    static final Where ALWAYS = new Where("true", List.of());

    static Where of(String sql, Object... arguments) {
        return new Where(sql, List.of(arguments));
    }

    static Where member(MemberKey member) {
        return of("member_key = ?", (Object) member.bytes());
    }

    static Where validAt(Instant time, TimeScale scale) {
        Object at = Sql.parameter(scale.cut(time), scale);
        return of(VersionLayout.validAt("?"), at, at);
    }

    static Where livingAt(Instant time, TimeScale scale) {
        Object at = Sql.parameter(scale.cut(time), scale);
        return of(VersionLayout.livingAt("?"), at, at, at);
    }

    Where and(Where other) {
        return join("and", other);
    }

    Where join(String operator, Where other) {
        return new Where(
                "(" + sql + " " + operator + " " + other.sql + ")",
                Stream.concat(arguments.stream(), other.arguments.stream()).toList());
    }
}
