package dev.hindsight.random.scenario;

import java.util.EnumSet;
import java.util.List;

/** The columns that a scenario can have. A field is a column's identity, which outlives a rename or a widening. */
public enum Field {
    CITY(new Domain("text", "\"Oslo\"", "\"Z\\\"ü,r\\\\\"", "\"\"")),
    CODE(new Domain("text", "\"Ab\"", "\"cd\"", "\"aB\"")),
    NOTE(new Domain("text", "\"one\\ntwo\"", "\"one\\ttwo\\\\n\"", "\"one\\r\\n\\r\\n2\\\"\\ntwo\"")),
    SIZE(
            new Domain("integer", "7", "-80", "7"),
            new Domain("decimal", "7.0", "-80", "7.5"),
            new Domain("text", "\"7\"", "\"-80\"", "\"7.0\"")),
    PRICE(new Domain("decimal", "1.10", "100", "1.1"), new Domain("text", "\"1.1\"", "\"100\"", "\"1.10\"")),
    SINCE(
            new Domain("date", "\"2018-11-04\"", "\"2020-02-29\"", "\"2018-11-04\""),
            new Domain(
                    "timestamp",
                    "\"2018-11-04T03:00:00Z\"",
                    "\"2020-02-29T00:00:00Z\"",
                    "\"2018-11-04T05:00:00+02:00\"")),
    VIP(new Domain("boolean", "true", "false", "true"), new Domain("text", "\"true\"", "\"false\"", "\"yes\"")),
    TAGS(new Domain("json", "{\"a\":1,\"b\":[2]}", "[1]", "{\"b\":[2],\"a\":1}")),
    /** The key's column of that name, which a column can follow like any other. */
    ID(Domain.IDS),
    TOP_ID(Domain.IDS),
    TOP_REGION(Domain.REGIONS),
    MIDDLE_ID(Domain.IDS),
    MIDDLE_REGION(Domain.REGIONS),
    FOLLOWED_A,
    FOLLOWED_B,
    FOLLOWED_C,
    FOLLOWED_D,
    FOLLOWED_E;

    /** The fields that any dimension can have. */
    public static final List<Field> ATTRIBUTES = List.copyOf(EnumSet.range(CITY, TAGS));

    /** The fields of followed columns, which have the domains of their sources. */
    public static final List<Field> FOLLOWED = List.copyOf(EnumSet.range(FOLLOWED_A, FOLLOWED_E));

    /** A type and the JSON literals that rows pick from. The third often spells the first in another way. */
    public record Domain(String type, String first, String second, String third) {
        public static final int PICKS = 4;

        /** The parts of the first members' keys. */
        private static final Domain IDS = new Domain("integer", "-5", "2", "9");

        private static final Domain REGIONS = new Domain("text", "\"a\"", "\"a,ü/b\"", "\"A,Ü/B\"");

        public String literal(int pick) {
            return List.of("null", first, second, third).get(pick);
        }
    }

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<Domain> widenings;

    Field(Domain... widenings) {
        this.widenings = List.of(widenings);
    }

    /** The field's type after so many widenings, or its widest. */
    Domain domain(int widened) {
        return widenings.get(Math.min(widened, widenings.size() - 1));
    }
}
