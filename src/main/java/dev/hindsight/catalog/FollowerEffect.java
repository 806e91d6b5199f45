package dev.hindsight.catalog;

import io.swagger.v3.oas.annotations.media.Schema;

@Schema(name = "Follower", description = "What a change did, or would do, to a dimension that follows the changed one")
public record FollowerEffect(String dimension, MemberCounts members, VersionCounts versions) {}
