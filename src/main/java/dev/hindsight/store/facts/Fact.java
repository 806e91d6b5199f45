package dev.hindsight.store.facts;

import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import org.jspecify.annotations.Nullable;

/**
 * What a lookup needs of one fact.
 *
 * @param member its key or, until its member is found, its values of the columns that it is looked up by
 * @param time null if it has none
 */
public record Fact(long number, MemberKey member, @Nullable Tick time) {

    Fact of(MemberKey otherMember) {
        return new Fact(number, otherMember, time);
    }
}
