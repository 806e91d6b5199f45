package dev.hindsight.store;

import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A piece of SQL and the values of its parameters, which travel together. */
public record SqlFragment(String sql, List<@Nullable Object> arguments) {

    public static final SqlFragment ALWAYS = of("true");

    private static final Pattern PLACE = Pattern.compile("%(?:(\\d+)\\$)?s");

    public static SqlFragment of(String sql, @Nullable Object... arguments) {
        return new SqlFragment(sql, Arrays.asList(arguments));
    }

    /** A parameter. */
    public static SqlFragment value(@Nullable Object value) {
        return new SqlFragment("?", Collections.singletonList(value));
    }

    public static SqlFragment value(Tick time, TimeScale scale) {
        return value(Sql.parameter(time, scale));
    }

    public static SqlFragment array(Collection<Long> numbers) {
        return value(numbers.stream().mapToLong(Long::longValue).toArray());
    }

    /**
     * Fills each {@code %s} or {@code %1$s} of the template. A fragment brings its parameters along. Anything else is
     * written as it is, so it must be a name or a number of the service's own, never a user's text.
     */
    public static SqlFragment format(String template, Object... parts) {
        var sql = new StringBuilder();
        List<@Nullable Object> arguments = new ArrayList<>();
        Matcher place = PLACE.matcher(template);
        for (int next = 0; place.find(); ) {
            Object part = parts[place.group(1) == null ? next++ : Integer.parseInt(place.group(1)) - 1];
            place.appendReplacement(sql, "");
            if (part instanceof SqlFragment fragment) {
                sql.append(fragment.sql);
                arguments.addAll(fragment.arguments);
            } else {
                sql.append(part);
            }
        }
        return new SqlFragment(place.appendTail(sql).toString(), arguments);
    }

    public static SqlFragment member(MemberKey member) {
        return format("member_key = %s", value(member.bytes()));
    }

    /** The members' keys as an array. */
    public static SqlFragment keys(Collection<MemberKey> members) {
        return value(members.stream().map(MemberKey::bytes).toArray(byte[][]::new));
    }

    public static SqlFragment members(Collection<MemberKey> members) {
        return format("member_key = any (%s)", keys(members));
    }

    public static SqlFragment surrogateKeys(Collection<SurrogateKey> keys) {
        return format(
                "surrogate_key = any (%s)",
                value(keys.stream().mapToLong(SurrogateKey::value).toArray()));
    }

    public static SqlFragment validAt(Instant time, TimeScale scale) {
        return format(VersionLayout.validAt("%1$s"), value(scale.cut(time), scale));
    }

    public static SqlFragment livingAt(Instant time, TimeScale scale) {
        return format(VersionLayout.livingAt("%1$s"), value(scale.cut(time), scale));
    }

    public SqlFragment and(SqlFragment other) {
        return join("and", other);
    }

    public SqlFragment join(String operator, SqlFragment other) {
        return format("(%s %s %s)", this, operator, other);
    }
}
