package dev.hindsight.platform;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * Sizes at which the work is cut up. They trade memory for speed and never change a result.
 *
 * @param sortBuffer of rows that are sorted in memory before they go to a temporary file
 * @param fewRows up to which a change is written on one thread, and an incremental load uses the plans that PostgreSQL has kept
 * @param chunkMembers recomputed together, at most
 * @param chunkBytes of heap for those members' new rows, and again for their journals and for their versions, unless one
 *     member alone needs more
 * @param pageBytes of heap for the rows of one page of an answer, unless one row alone needs more
 * @param pageWindow rows that a read of an old revision looks at first
 * @param inlineFacts looked up as statement parameters, at most; more go through a temporary table
 */
@ConfigurationProperties("hindsight.tuning")
public record Tuning(
        @DefaultValue("16MB") DataSize sortBuffer,
        @DefaultValue("50") int fewRows,
        @DefaultValue("4000") int chunkMembers,
        @DefaultValue("16MB") DataSize chunkBytes,
        @DefaultValue("16MB") DataSize pageBytes,
        @DefaultValue("256") int pageWindow,
        @DefaultValue("1000") int inlineFacts) {}
