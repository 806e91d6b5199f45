package dev.hindsight.history.forget;

import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.definition.HistoryRules;
import dev.hindsight.model.time.Grain;
import dev.hindsight.testing.Definitions;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Draws a definition and the lines of a {@link Story}, from pools so small that times and values collide. */
final class StoryDraw {

    private static final int DAYS = 8;

    private final Random random;
    private final List<String> verbs;
    private final boolean hasFeeds;
    private final int ownTimes;
    private final int sequences;
    private final int hours;

    /** Each story has only some kinds of load, so that those meet often. */
    StoryDraw(Random random) {
        this.random = random;
        hasFeeds = percent(30);
        ownTimes = oneOf(0, 0, 50, 100);
        sequences = oneOf(0, 0, 50, 100);
        hours = oneOf(0, 30, 80);
        verbs = Stream.of(
                        "row", "row", "full", "full", "full", "partial", "undated", "end", "read", "reload", "import",
                        "fix", "fact")
                .filter(verb -> percent(40))
                .collect(Collectors.toCollection(ArrayList::new));
        verbs.add(oneOf("row", "full"));
    }

    Definition definition() {
        Definition plain = Definitions.of(
                oneOf(HistoryRules.OnDelete.values()),
                percent(25) ? LocalDate.of(2000, 1, 1) : null,
                "id",
                column("a", oneOf(2, 2, 6, 1)),
                column("b", oneOf(0, 1, 2, 3, 4, 6)));
        Definition timed = Definitions.withGrain(plain, oneOf(Grain.DAY, Grain.DAY, Grain.SECOND, Grain.MICROSECOND));
        return hasFeeds ? Definitions.withFeeds(timed, feed(1, "crm", false), feed(2, "erp", percent(50))) : timed;
    }

    /** Time mostly moves on, and horizons follow at some distance. */
    List<String> lines() {
        List<String> lines = new ArrayList<>();
        int count = 4 + random.nextInt(14);
        int horizon = 1;
        for (int index = 0; index < count; index++) {
            int today = Math.max(horizon, 1 + index * DAYS / count);
            if (index > 1 && percent(22)) {
                horizon = Math.min(DAYS, horizon + 1 + random.nextInt(Math.max(1, today - horizon + 1)));
                lines.add("forget " + horizon);
            } else if (index > 0 && percent(15)) {
                lines.add("revert " + (1 + random.nextInt(index)));
            } else {
                lines.add(load(percent(50) ? today : horizon + random.nextInt(DAYS - horizon + 1)));
            }
        }
        return lines;
    }

    private String load(int day) {
        String verb = verbs.get(random.nextInt(verbs.size()));
        String start = (hasFeeds ? oneOf("crm: ", "erp: ") : "") + verb + " " + time(day);
        String earlier = "@" + time(1 + random.nextInt(day));
        return start
                + switch (verb) {
                    case "end", "fact" -> "";
                    case "full", "partial" ->
                        percent(25)
                                ? oneOf(" absent", " absent", " rejected")
                                : (percent(ownTimes) ? earlier : "") + says(0);
                    case "read" -> earlier + says(0);
                    case "fix" -> ".." + (day + 1 + random.nextInt(5)) + says(40);
                    case "reload" -> percent(20) ? " absent" : says(20);
                    default -> (percent(sequences) ? "#" + (day + random.nextInt(4)) : "") + says(20);
                };
    }

    private String says(int unsaid) {
        return percent(10)
                ? " deleted"
                : " " + (percent(unsaid) ? "?" : oneOf("Oslo", "Oslo", "Bern", "Rome", "-")) + " "
                        + (percent(unsaid) ? "?" : oneOf("gold", "gold", "free", "-", "-"));
    }

    private String time(int day) {
        return day + (percent(hours) ? oneOf("T6", "T18", "T24", "T24") : "");
    }

    private String column(String name, int scdType) {
        return name + (percent(25) ? "!" : "") + ":text:" + scdType;
    }

    private Feed feed(int id, String name, boolean enriches) {
        return Definitions.feed(
                id, name, enriches, percent(25) ? LocalDate.of(2024, 1, 2 + random.nextInt(DAYS)) : null);
    }

    private boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    @SafeVarargs
    private <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
