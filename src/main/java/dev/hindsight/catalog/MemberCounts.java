package dev.hindsight.catalog;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;

@Embeddable
@Schema(description = "Each member of the batch, or whose versions change, counted once")
public record MemberCounts(
        @Column(name = "members_new") @JsonProperty("new") long created,
        @Column(name = "members_updated") long updated,
        @Column(name = "members_deleted") long deleted,
        @Column(name = "members_unchanged") long unchanged) {}
