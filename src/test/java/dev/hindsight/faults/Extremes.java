package dev.hindsight.faults;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Values at and just past the ends of each type. */
final class Extremes {

    static final List<String> ZONES = List.of("Pacific/Kiritimati", "Etc/GMT+12", "-18:00", "+18:00", "Asia/Manila");

    private Extremes() {}

    static Arbitrary<String> times() {
        Arbitrary<String> days = Arbitraries.of(
                "0001-01-01", "0001-01-02", "1582-10-10", "1844-12-31", "2024-01-02", "9999-12-30", "9999-12-31");
        Arbitrary<String> clocks = Arbitraries.of("T00:00:00", " 12:00", "T23:59:59.999999", "T23:59:59.999999999");
        Arbitrary<String> offsets = Arbitraries.of("", "Z", "+18:00", "-18:00");
        return Arbitraries.oneOf(
                days,
                Combinators.combine(days, clocks, offsets).as((day, clock, offset) -> day + clock + offset),
                Arbitraries.of(
                        "now",
                        "0000-12-31",
                        "-0001-01-01",
                        "+10000-01-01",
                        "+999999999-12-31T23:59:59Z",
                        "9999-12-31T24:00:00",
                        "2023-02-30",
                        "infinity"));
    }

    static Arbitrary<String> numbers() {
        return Arbitraries.of(
                "1",
                "-0",
                "1.5",
                "2147483648",
                "9223372036854775807",
                "-9223372036854775808",
                "9223372036854775808",
                "1e1000",
                "-1e-1000",
                "0e2147483647",
                "1e2147483647",
                "1e-2147483649",
                "9".repeat(1000),
                "9".repeat(999) + "e1000",
                "0." + "1".repeat(5000),
                "NaN");
    }

    static Arbitrary<String> texts() {
        return Arbitraries.of(
                        "a", "é", "😀", "\0", "\n", " ", "'", "\"", "\\", "%", "*", "?", "$1", ",", ".", "..", "/", ";",
                        "(", ")", "null", "true")
                .list()
                .ofMaxSize(4)
                .map(pieces -> String.join("", pieces));
    }

    static Arbitrary<String> json() {
        return Arbitraries.oneOf(
                numbers().map(number -> "[" + number + "]"),
                Arbitraries.of(
                        "{\"a\":1}",
                        "null",
                        "\"\\u0000\"",
                        "{\"\\u0000\":1}",
                        "[\"\\ud800\"]",
                        "[".repeat(60) + "]".repeat(60),
                        "[".repeat(3000)));
    }

    static Arbitrary<String> any() {
        return Arbitraries.oneOf(times(), numbers(), texts(), json());
    }

    /** Mostly of the type, so that most get past the parser. */
    static Arbitrary<String> near(String type) {
        Arbitrary<String> own = switch (type) {
            case "date", "timestamp" -> times();
            case "integer", "decimal" -> numbers();
            case "boolean" -> Arbitraries.of("true", "N", "0");
            case "json" -> json();
            default -> texts();
        };
        return Arbitraries.oneOf(own, own, own, own, any());
    }
}
