package dev.hindsight.store;

import dev.hindsight.model.MemberKey;
import dev.hindsight.model.TimeScale;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A condition on version rows, with its parameters. */
public record SqlFragment(String sql, List<Object> arguments) {

    public static final SqlFragment ALWAYS = new SqlFragment("true", List.of());

    public static SqlFragment of(String sql, Object... arguments) {
        return new SqlFragment(sql, List.of(arguments));
    }

    public static SqlFragment member(MemberKey member) {
        return of("member_key = ?", (Object) member.bytes());
    }

    public static SqlFragment validAt(Instant time, TimeScale scale) {
        Object at = Sql.parameter(scale.cut(time), scale);
        return of(VersionLayout.validAt("?"), at, at);
    }

    public static SqlFragment livingAt(Instant time, TimeScale scale) {
        Object at = Sql.parameter(scale.cut(time), scale);
        return of(VersionLayout.livingAt("?"), at, at, at);
    }

    public SqlFragment and(SqlFragment other) {
        return join("and", other);
    }

    public SqlFragment join(String operator, SqlFragment other) {
        return new SqlFragment(
                "(" + sql + " " + operator + " " + other.sql + ")",
                Stream.concat(arguments.stream(), other.arguments.stream()).toList());
    }
}
