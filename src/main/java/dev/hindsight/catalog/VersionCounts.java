package dev.hindsight.catalog;

import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;

@Embeddable
@Schema(description = "Rows of the dimension, by surrogate key")
public record VersionCounts(
        @Column(name = "versions_added") long added,
        @Column(name = "versions_changed") long changed,
        @Column(name = "versions_removed") long removed) {}
