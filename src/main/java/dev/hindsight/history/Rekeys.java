package dev.hindsight.history;

import dev.hindsight.model.SurrogateKey;
import dev.hindsight.model.Tick;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/** Tells which of a member's facts would get another surrogate key now than they got earlier. */
public final class Rekeys {

    /** A version without its values. */
    public record Span(SurrogateKey key, Tick from, Tick to) {
        public static Span of(VersionRow row) {
            return new Span(
                    row.surrogateKey(), row.version().validFrom(), row.version().validTo());
        }
    }

    /** A fact that got {@code key}, and is dated in {@code [from, to)}, would now get {@code becomes}. */
    public record Rekey(SurrogateKey key, Tick from, Tick to, SurrogateKey becomes) {}

    private Rekeys() {}

    /** Versions that are the same in both lists may be left out of both. The result is in time order. */
    public static List<Rekey> between(List<Span> earlier, List<Span> now) {
        Comparator<Span> byStart = Comparator.comparing(Span::from);
        Deque<Span> ahead = new ArrayDeque<>(now.stream().sorted(byStart).toList());
        List<Rekey> rekeys = new ArrayList<>();
        for (Span old : earlier.stream().sorted(byStart).toList()) {
            for (Tick from = old.from(); from.isBefore(old.to()); ) {
                while (!ahead.isEmpty() && !from.isBefore(ahead.getFirst().to())) {
                    ahead.removeFirst();
                }
                Span next = ahead.isEmpty() ? new Span(SurrogateKey.UNKNOWN, from, Tick.OPEN) : ahead.getFirst();
                boolean inGap = from.isBefore(next.from());
                Tick to = Tick.earlier(old.to(), inGap ? next.from() : next.to());
                SurrogateKey becomes = inGap ? SurrogateKey.UNKNOWN : next.key();
                if (!becomes.equals(old.key())) {
                    rekeys.add(new Rekey(old.key(), from, to, becomes));
                }
                from = to;
            }
        }
        return rekeys;
    }
}
