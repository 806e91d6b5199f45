package dev.hindsight.history.merge;

import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;

/** A version without its values, or the part of one over {@code [from, to)}. */
public record VersionSpan(MemberKey member, SurrogateKey key, Tick from, Tick to) {

    VersionSpan within(Tick start, Tick end) {
        return new VersionSpan(member, key, from.isBefore(start) ? start : from, Tick.earlier(to, end));
    }
}
