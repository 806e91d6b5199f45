package dev.hindsight.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.delivery.RandomKey.Member;
import dev.hindsight.delivery.RandomTimes.FactTime;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.random.draw.Dice;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.TestDimension;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A dimension of a few members, to which random things happen. Each request that changes it is added to the story. */
final class RandomDimension {

    /** Any member may have this code, whereas the others have one member each. */
    private static final String SHARED_CODE = "shared";

    private final Dice dice;
    private final RandomKey key;
    private final RandomTimes times;
    private final List<String> story;
    private final String grain;
    private final boolean merges;
    private final TestDimension dimension;
    private final List<JsonNode> loads = new ArrayList<>();
    private final List<String> erased = new ArrayList<>();
    private LocalDate horizon = LocalDate.MIN;

    RandomDimension(Dice dice, RandomKey key, RandomTimes times, List<String> story) {
        this.dice = dice;
        this.key = key;
        this.times = times;
        this.story = story;
        grain = dice.oneOf(List.of("day", "second", "microsecond"));
        merges = dice.percent(75);
        String settings = drawSettings();
        story.add("PUT {" + settings + "}");
        dimension = TestDimension.declare(TestTarget.SERVICE, "id", settings);
    }

    TestDimension dimension() {
        return dimension;
    }

    RandomKey key() {
        return key;
    }

    boolean hasForgotten(FactTime time) {
        return time.day() != null && time.day().isBefore(horizon);
    }

    long revision() {
        return dimension.api().get("").ok().required("revision").longValue();
    }

    /** A value of the column by which facts may name their member instead of by its key. */
    String code() {
        return codeOf(dice.below(key.members().size()));
    }

    private String codeOf(int member) {
        return dice.percent(merges ? 30 : 15) ? SHARED_CODE : dice.oneOf(List.of("c", "c", "C")) + member;
    }

    private String drawSettings() {
        return """
                'key': ['%s'], 'grain': '%s', 'timeZone': '%s', 'validTo': '%s', 'endOfTime': %s, 'onDelete': '%s', \
                'firstVersionFrom': %s, 'systemColumns': %s, \
                'columns': [%s, {'name': 'city', 'scdType': %d}, {'name': 'code', 'scdType': %d}]""".formatted(
                        String.join("', '", key.names()),
                        grain,
                        times.zone(),
                        dice.oneOf(List.of("exclusive", "inclusive")),
                        dice.oneOf(List.of(
                                "null", "'9999-12-31'", "'" + RandomTimes.END_OF_TIME + "'", "'" + times.day() + "'")),
                        dice.oneOf(List.of("close", "close", "flag")),
                        dice.percent(20) ? "'1900-01-01'" : null,
                        dice.percent(20) ? "{'valid_from': 'starts', 'surrogate_key': 'sk'}" : "{}",
                        key.columns(),
                        dice.oneOf(List.of(1, 2, 2, 2, 6)),
                        dice.oneOf(List.of(1, 2, 2)));
    }

    /** It comes early, so that most facts find a version. */
    void loadFirst() {
        load(Collections.min(times.instants()).toString(), /* full= */ true);
    }

    void change() {
        int roll = dice.below(100);
        if (merges && dice.percent(25)) {
            merge();
        } else if (dice.percent(10)) {
            forget();
        } else if (roll < 50 || loads.isEmpty()) {
            // Its time is any of the story's, so most loads are late.
            load(timeFromTheHorizonOn(), dice.percent(35));
        } else if (roll < 70) {
            revert();
        } else if (roll < 78) {
            infer();
        } else if (roll < 93) {
            eraseOrReadmit();
        } else {
            String settings = drawSettings();
            story.add("PUT ?allowLoss=true {" + settings + "}");
            dimension.redefine("?allowLoss=true", "id", settings).ok();
        }
    }

    /** The earlier of two days is taken, so that most stories have room for several steps. */
    private void forget() {
        LocalDate day = Collections.min(List.of(times.day(), times.day()));
        horizon = Collections.max(List.of(horizon, day));
        post("/forget?before=" + horizon + "&confirm=" + dimension.name());
    }

    private String timeFromTheHorizonOn() {
        String time = times.ofLoad();
        LocalDate day =
                time.contains("T") ? LocalDate.ofInstant(Instant.parse(time), times.zone()) : LocalDate.parse(time);
        return day.isBefore(horizon) ? horizon.toString() : time;
    }

    private void revert() {
        String path = "/loads/" + loads.remove(dice.below(loads.size())).get("id") + "/revert";
        story.add("POST " + path);
        Reply reply = dimension.api().post(path);
        if (reply.status() != 200) {
            reply.refused(ErrorCode.FORGOTTEN, horizon.toString());
        }
    }

    private void load(String time, boolean full) {
        List<Member> members = key.members();
        int surely = dice.below(members.size());
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        for (int member = 0; member < members.size(); member++) {
            if (member == surely || dice.percent(full ? 75 : 35)) {
                Map<String, @Nullable Object> row = key.fields(members.get(member));
                row.put("city", dice.oneOf(List.of("Oslo", "Bern", "Rome")));
                row.put("code", codeOf(member));
                if (!full && dice.percent(20)) {
                    row.put("_deleted", true);
                }
                rows.add(row);
            }
        }
        String mode = full ? "mode=full&allowMassDelete=true&" : "";
        loads.add(
                post("/loads?" + mode + "effectiveAt=" + time, rows).expect(201).json());
    }

    /** A member that is merged into itself ends its merge. */
    private void merge() {
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        Member surely = dice.oneOf(key.members());
        for (Member member : key.members()) {
            if (member.equals(surely) || dice.percent(25)) {
                Map<String, @Nullable Object> row = key.fields(member);
                key.fields(dice.oneOf(key.members())).forEach((name, part) -> row.put("_into_" + name, part));
                rows.add(row);
            }
        }
        loads.add(post("/loads?mode=merge&effectiveAt=" + timeFromTheHorizonOn(), rows)
                .expect(201)
                .json());
    }

    private void infer() {
        post("/lookups?onMissing=infer&asOf=" + timeFromTheHorizonOn(), List.of(key.fields(dice.oneOf(key.members()))))
                .ok();
    }

    private void eraseOrReadmit() {
        if (!erased.isEmpty() && dice.percent(60)) {
            post(erased.remove(0) + "/readmit");
            return;
        }
        String member = key.fields(dice.oneOf(key.members())).values().stream()
                .map(part -> part == null ? "" : Api.encode(part))
                .collect(Collectors.joining(",", "/members/", ""));
        if (!erased.contains(member)) {
            erased.add(member);
            post(member + "/erase?evenIfUnknown=true&withMerged=false"
                    + dice.oneOf(List.of("", "", "&columns=city", "&columns=code")));
        }
    }

    private void post(String path) {
        story.add("POST " + path);
        Reply reply = dimension.api().post(path);
        assertThat(reply.status()).as(reply.text()).isIn(200, 204);
    }

    private Reply post(String path, List<Map<String, @Nullable Object>> rows) {
        story.add("POST " + path + " " + Api.JSON.writeValueAsString(rows));
        return dimension.api().post(path, rows);
    }
}
