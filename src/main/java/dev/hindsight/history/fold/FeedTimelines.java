package dev.hindsight.history.fold;

import dev.hindsight.history.evidence.MemberEvidence;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Makes each feed's timeline of a member, and merges them into the member's own. */
public final class FeedTimelines {

    /**
     * @param saysColumn whether the feed may say each column, by the column's position
     * @param precedence the feed's precedence in each column
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record FeedRules(Feed feed, boolean[] saysColumn, int[] precedence, Tick until) {}

    /** A feed's timeline, and how far the merge has read it. */
    private static final class Lane {
        final FeedRules rules;
        final Deque<Timeline.Entry> ahead;

        @Nullable
        Values state;

        Lane(FeedRules rules, Timeline timeline) {
            this.rules = rules;
            ahead = new ArrayDeque<>(timeline.entries());
        }

        void advanceTo(Tick at) {
            if (!ahead.isEmpty() && ahead.getFirst().at().equals(at)) {
                state = ahead.removeFirst().state();
            }
        }
    }

    private final Definition definition;
    private final TimeScale scale;
    private final Map<Integer, Optional<FeedRules>> rulesByFeed = new HashMap<>();

    public FeedTimelines(Definition definition) {
        this.definition = definition;
        scale = definition.timeScale();
    }

    /** An empty timeline that takes from observations only what the feed may say. */
    public Timeline start(int feedId, Values blank) {
        return new Timeline(scale, blank, rulesOf(feedId).orElseThrow().saysColumn());
    }

    public Timeline ofFeed(MemberEvidence.OfFeed evidence, Values blank) {
        Timeline timeline = start(evidence.feedId(), blank);
        evidence.observations().forEach(timeline::observe);
        timeline.correct(evidence.corrections());
        timeline.endAt(rulesOf(evidence.feedId()).orElseThrow().until());
        return timeline;
    }

    /** Where a feed that may say a column stands among that column's feeds. The lowest that has a value wins. */
    public int precedenceOf(Feed feed, Column column) {
        return column.feeds().isEmpty()
                ? definition.feeds().indexOf(feed)
                : column.feeds().indexOf(feed.name());
    }

    /** Whether a member that only this feed knows has the feed's timeline as its own, for all time. */
    public boolean standsAlone(int feedId) {
        return rulesOf(feedId)
                .filter(rules -> !rules.feed().enriches() && rules.until().isOpen())
                .isPresent();
    }

    public Timeline merged(List<MemberEvidence.OfFeed> feeds, Values blank) {
        if (feeds.size() == 1 && standsAlone(feeds.get(0).feedId())) {
            return ofFeed(feeds.get(0), blank);
        }
        List<Lane> lanes = new ArrayList<>();
        Set<Tick> changes = new TreeSet<>();
        for (MemberEvidence.OfFeed evidence : feeds) {
            // A feed that was removed has entries still, but no active load.
            rulesOf(evidence.feedId()).ifPresent(rules -> lanes.add(new Lane(rules, ofFeed(evidence, blank))));
        }
        lanes.forEach(lane -> lane.ahead.forEach(entry -> changes.add(entry.at())));
        var merged = new Timeline(scale, blank, new boolean[blank.size()]);
        for (Tick at : changes) {
            lanes.forEach(lane -> lane.advanceTo(at));
            boolean lives = lanes.stream()
                    .anyMatch(lane -> lane.state != null && !lane.rules.feed().enriches());
            merged.record(at, lives ? firstValues(lanes, blank.size()) : null);
        }
        return merged;
    }

    /** For each column, the first value that is not null among the feeds in which the member lives. */
    private static Values firstValues(List<Lane> lanes, int width) {
        @Nullable Object[] values = new Object[width];
        for (int column = 0; column < width; column++) {
            int best = Integer.MAX_VALUE;
            for (Lane lane : lanes) {
                Object value = lane.state == null ? null : lane.state.get(column);
                if (value != null && lane.rules.precedence()[column] < best) {
                    best = lane.rules.precedence()[column];
                    values[column] = value;
                }
            }
        }
        return new Values(values);
    }

    private Optional<FeedRules> rulesOf(int feedId) {
        return rulesByFeed.computeIfAbsent(feedId, id -> definition.feed(id).map(this::rules));
    }

    private FeedRules rules(Feed feed) {
        List<Column> columns = definition.columns();

        var saysColumn = new boolean[columns.size()];
        var precedence = new int[columns.size()];
        for (int position = 0; position < columns.size(); position++) {
            Column column = columns.get(position);
            saysColumn[position] = column.isSaidBy(feed);
            precedence[position] = precedenceOf(feed, column);
        }
        return new FeedRules(
                feed,
                saysColumn,
                precedence,
                feed.until() == null ? Tick.OPEN : scale.cut(scale.startOf(feed.until())));
    }
}
