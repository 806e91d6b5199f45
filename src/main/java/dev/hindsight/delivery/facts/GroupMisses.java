package dev.hindsight.delivery.facts;

import dev.hindsight.delivery.facts.sql.FactDialect;
import dev.hindsight.delivery.facts.sql.ScratchTable;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.merge.Groups;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives the rows of {@link Mends} whose members have no version at their times what the rest of their groups have. */
record GroupMisses(KeysTable keys, KeyedFacts facts, Groups groups, ScratchTable mends) {

    /**
     * Sorted among the spans, a time comes after as many of them as the number of the last one to have started. MariaDB would search
     * a group's spans from their end for each time.
     */
    private static final String ANSWERS = """
            select counted.group_number, valid_at, version_key
            from (select group_number, valid_at, is_span,
                         sum(is_span) over (order by group_number, valid_at, is_span desc rows unbounded preceding) as spans_before
                  from (select group_number, starts as valid_at, 1 as is_span from %1$s union %2$s) times) counted
            join %1$s span on span_number = spans_before
            where is_span = 0 and span.group_number = counted.group_number and (ends is null or valid_at < ends)
            """;

    void lookUp() {
        String isMiss = "%s is null and %s is not null".formatted(mends.of("found_key"), mends.of("valid_at"));
        ScratchTable missed = ScratchTable.createInOnePass(
                keys.dialect(),
                "hindsight_missed",
                "select missed.*, row_number() over () as member_number from (select distinct %s from %s where %s) missed"
                        .formatted(FactDialect.Field.names(facts.memberFields()), mends.name(), isMiss),
                List.of(GroupPlaces.NUMBER));
        try (var places = new GroupPlaces(keys)) {
            addGrouped(missed, places);
            if (!places.isEmpty()) {
                ScratchTable grouped = ScratchTable.createInOnePass(
                        keys.dialect(),
                        "hindsight_grouped",
                        "select %s, group_number from %s places join %s using (member_number)"
                                .formatted(
                                        FactDialect.Field.names(facts.memberFields()),
                                        places.sendPlaces(),
                                        missed.name()),
                        facts.memberFields());
                answer(grouped, isMiss, places.sendTimelines(groups));
            }
        }
    }

    private void answer(ScratchTable grouped, String isMiss, String spans) {
        List<String> joins = grouped.joinsTo(mends, facts.memberFields()).stream()
                .map(join -> join + " and " + isMiss)
                .toList();
        String times = joins.stream()
                .map(join -> "select group_number, valid_at, 0 from %s, %s where %s"
                        .formatted(mends.name(), grouped.name(), join))
                .collect(Collectors.joining(" union "));
        ScratchTable answers = ScratchTable.createInOnePass(
                keys.dialect(),
                "hindsight_answers",
                ANSWERS.formatted(spans, times),
                List.of(
                        new FactDialect.Field("group_number", ColumnType.INTEGER),
                        new FactDialect.Field("valid_at", ColumnType.TIMESTAMP)));
        String isAnswer = " and %s = %s and %s = %s"
                .formatted(
                        answers.of("group_number"),
                        grouped.of("group_number"),
                        answers.of("valid_at"),
                        mends.of("valid_at"));
        joins.forEach(join ->
                mends.update("found_key", "version_key", List.of(grouped.name(), answers.name()), join + isAnswer));
    }

    private void addGrouped(ScratchTable missed, GroupPlaces places) {
        FactDialect dialect = keys.dialect();
        List<FactDialect.Field> fields = facts.memberFields();
        String texts = fields.stream()
                .map(field -> dialect.text(
                        field.type() == ColumnType.TIMESTAMP
                                ? dialect.localTimeOf(field.name(), ZoneOffset.UTC)
                                : field.name(),
                        null))
                .collect(Collectors.joining(", "));
        var codec = new KeyCodec(keys.definition());
        missed.forPages(GroupPlaces.NUMBER, texts, row -> memberIn(row, codec), members -> {
            Map<MemberKey, MemberKey> survivors = groups.survivorsOf(members.values());
            members.forEach((number, member) -> {
                MemberKey survivor = survivors.get(member);
                if (survivor != null) {
                    places.add(number, member, survivor);
                }
            });
        });
    }

    /** A fact may hold what no key can, such as an infinite date. It then names a member that has no versions and no group. */
    private MemberKey memberIn(ResultSet row, KeyCodec codec) throws SQLException {
        List<@Nullable Object> values = new ArrayList<>();
        try {
            for (FactDialect.Field field : facts.memberFields()) {
                String text = row.getString(values.size() + 1);
                values.add(text == null ? null : parse(text, field.type()));
            }
        } catch (NumberFormatException | DateTimeParseException unfit) {
            return MemberKey.LOWEST;
        }
        return Objects.requireNonNullElse(codec.memberOf(values), MemberKey.LOWEST);
    }

    private static Object parse(String text, ColumnType type) {
        return switch (type) {
            case TEXT, JSON -> text;
            case INTEGER -> Long.valueOf(text);
            case DECIMAL -> new BigDecimal(text).stripTrailingZeros();
            case BOOLEAN -> text.equals("true") || (!text.equals("false") && Long.parseLong(text) != 0);
            case DATE -> LocalDate.parse(text);
            case TIMESTAMP -> LocalDateTime.parse(text.replace(' ', 'T')).toInstant(ZoneOffset.UTC);
        };
    }
}
