package dev.hindsight.history.merge;

import dev.hindsight.model.value.MemberKey;

/**
 * Where a merged member leads.
 *
 * @param survivor the last member on the way that has a real version, or else the member itself
 * @param isIgnored whether it is the first merge of a circle, so that the way ends at this member
 */
public record Merge(MemberKey into, MemberKey survivor, boolean isIgnored) {}
