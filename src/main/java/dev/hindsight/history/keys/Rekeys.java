package dev.hindsight.history.keys;

import dev.hindsight.history.merge.GroupTimeline;
import dev.hindsight.history.merge.VersionSpan;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.SurrogateKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Tells which of a member's facts would get another surrogate key now than they got earlier. */
public final class Rekeys {

    /**
     * A version without its values.
     *
     * @param stands whether the member has it like this now
     */
    public record Span(SurrogateKey key, Tick from, Tick to, boolean stands) {}

    /** A fact that got {@code key}, and is dated in {@code [from, to)}, would now get {@code becomes}. */
    public record Rekey(SurrogateKey key, Tick from, Tick to, SurrogateKey becomes) {

        public boolean isToUnknown() {
            return becomes.equals(SurrogateKey.UNKNOWN);
        }
    }

    private static final Comparator<Span> BY_KEY_THEN_START =
            Comparator.comparingLong((Span span) -> span.key().value()).thenComparing(Span::from);

    private Rekeys() {}

    /**
     * Finds the rekeys from the spans that the member's versions have had in some revisions, up to the latest. A version that stood
     * unchanged in all of them may be left out. The result is in time order, and has at most one entry for a fact.
     */
    public static List<Rekey> of(List<Span> spans) {
        NavigableMap<Tick, Span> standingByEnd = new TreeMap<>();
        spans.stream().filter(Span::stands).forEach(span -> standingByEnd.put(span.to(), span));
        List<Rekey> rekeys = new ArrayList<>();
        for (Span old : joined(spans)) {
            for (Tick from = old.from(); from.isBefore(old.to()); ) {
                Map.Entry<Tick, Span> ahead = standingByEnd.higherEntry(from);
                Span next = ahead == null ? new Span(SurrogateKey.UNKNOWN, from, Tick.OPEN, true) : ahead.getValue();
                boolean inGap = from.isBefore(next.from());
                Tick to = Tick.earlier(old.to(), inGap ? next.from() : next.to());
                SurrogateKey becomes = inGap ? SurrogateKey.UNKNOWN : next.key();
                if (!becomes.equals(old.key())) {
                    rekeys.add(new Rekey(old.key(), from, to, becomes));
                }
                from = to;
            }
        }
        rekeys.sort(Comparator.comparing(Rekey::from));
        return rekeys;
    }

    /** Gives the facts that a member's own versions no longer cover what a lookup finds in the rest of its group. */
    public static List<Rekey> within(GroupTimeline group, List<Rekey> own) {
        List<Rekey> rekeys = new ArrayList<>();
        for (Rekey rekey : own) {
            Tick from = rekey.from();
            for (VersionSpan other : rekey.isToUnknown() ? group.between(from, rekey.to()) : List.<VersionSpan>of()) {
                rekeys.add(new Rekey(rekey.key(), from, other.from(), rekey.becomes()));
                rekeys.add(new Rekey(rekey.key(), other.from(), other.to(), other.key()));
                from = other.to();
            }
            rekeys.add(new Rekey(rekey.key(), from, rekey.to(), rekey.becomes()));
        }
        return rekeys.stream()
                .filter(rekey -> rekey.from().isBefore(rekey.to()))
                .sorted(Comparator.comparing(Rekey::from))
                .toList();
    }

    /** The times for which each key was ever given, with no two of its ranges touching. */
    private static List<Span> joined(List<Span> spans) {
        List<Span> joined = new ArrayList<>();
        for (Span span : spans.stream().sorted(BY_KEY_THEN_START).toList()) {
            Span last = joined.isEmpty() ? null : joined.get(joined.size() - 1);
            if (last == null || !last.key().equals(span.key()) || last.to().isBefore(span.from())) {
                joined.add(span);
            } else if (last.to().isBefore(span.to())) {
                joined.set(joined.size() - 1, new Span(last.key(), last.from(), span.to(), false));
            }
        }
        return joined;
    }
}
