package dev.hindsight.delivery;

import dev.hindsight.random.draw.Dice;
import dev.hindsight.testing.Api;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The kinds of business key, each with a few members that a careless comparison would take for each other. */
enum RandomKey {
    INTEGER("{'name': 'id', 'type': 'integer'}"),
    TEXT("{'name': 'id'}"),
    LOWER_CASE_TEXT("{'name': 'id', 'letterCase': 'lower'}"),
    UPPER_CASE_TEXT("{'name': 'id', 'letterCase': 'upper'}"),
    /** Facts hold it in an integer column. */
    TEXT_OF_DIGITS("{'name': 'id'}"),
    WITH_NULLABLE_PART("{'name': 'id', 'type': 'integer'}, {'name': 'region', 'nullable': true}");

    /** A key's values, as a load or a fact spells them. Only one kind of key has a region. */
    record Member(@Nullable Object id, @Nullable Object region) {

        Member(@Nullable Object id) {
            this(id, null);
        }

        static Member of(JsonNode key) {
            return Api.JSON.treeToValue(key, Member.class);
        }
    }

    private final String columns;

    RandomKey(String columns) {
        this.columns = columns;
    }

    /** Their definitions, as JSON with single quotes. */
    String columns() {
        return columns;
    }

    List<String> names() {
        return this == WITH_NULLABLE_PART ? List.of("id", "region") : List.of("id");
    }

    boolean isTextInFacts() {
        return this == TEXT || this == LOWER_CASE_TEXT || this == UPPER_CASE_TEXT;
    }

    /** All that loads ever name. */
    List<Member> members() {
        return switch (this) {
            case INTEGER -> ids(0, 1, 2, -1);
            case TEXT -> ids("a", "A", "a ", "á");
            case LOWER_CASE_TEXT, UPPER_CASE_TEXT -> ids("a", "A ", "É", "e", "ß");
            case TEXT_OF_DIGITS -> ids("1", "01", "2", "2x", "3");
            case WITH_NULLABLE_PART ->
                List.of(new Member(1), new Member(1, "n"), new Member(1, "N"), new Member(2, "n"));
        };
    }

    /** Mostly a member, and otherwise another spelling of one, a stranger or a blank. */
    Member ofFact(Dice dice) {
        if (dice.percent(75)) {
            return dice.oneOf(this == TEXT_OF_DIGITS ? ids(1, 2, 3) : members());
        }
        return dice.oneOf(
                switch (this) {
                    case INTEGER, TEXT_OF_DIGITS -> ids(9, null);
                    case TEXT, LOWER_CASE_TEXT, UPPER_CASE_TEXT -> ids("A", "a ", "é", "E", "z", "", " ", null);
                    case WITH_NULLABLE_PART ->
                        List.of(
                                new Member(1, ""),
                                new Member(1, " "),
                                new Member(1, "\t"),
                                new Member(2),
                                new Member(null, "n"),
                                new Member(null));
                });
    }

    /** The member as the fields of a row, to which the caller may add. */
    Map<String, @Nullable Object> fields(Member member) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("id", member.id());
        if (this == WITH_NULLABLE_PART) {
            fields.put("region", member.region());
        }
        return fields;
    }

    private static List<Member> ids(@Nullable Object... ids) {
        return Stream.of(ids).map(Member::new).toList();
    }
}
