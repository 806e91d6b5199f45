package dev.hindsight.query.reference;

import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.reference.Remembered;

/**
 * A member, and a key that it leads to.
 *
 * @param place orders a member's links: an ancestor's depth, or a reference's place in the definition
 */
record Link(MemberKey member, int place, MemberKey other) {

    long weight() {
        return Remembered.weightOf(member) + other.bytes().length;
    }
}
