package dev.hindsight.platform;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * Sizes at which the work is cut up. They trade memory for speed and never change a result.
 *
 * @param sortBuffer the bytes of rows that are sorted in memory before they go to a temporary file
 * @param fewRows the most rows of a small incremental load, which is written on one thread with the plans that PostgreSQL has kept
 * @param chunkMembers the most members that are recomputed together. One chunk is written while the next is computed.
 * @param chunkBytes the heap for a chunk's new rows, and again for their journals and for their versions, unless one
 *     member alone needs more
 * @param pageBytes the heap for the rows of one page of an answer, unless one row alone needs more
 * @param pageWindow how many rows a read of an old revision looks at first
 * @param inlineFacts the most facts that are looked up as statement parameters; more go through a temporary table
 */
@ConfigurationProperties("hindsight.tuning")
public record Tuning(
        @DefaultValue("16MB") DataSize sortBuffer,
        @DefaultValue("50") int fewRows,
        @DefaultValue("2000") int chunkMembers,
        @DefaultValue("16MB") DataSize chunkBytes,
        @DefaultValue("16MB") DataSize pageBytes,
        @DefaultValue("256") int pageWindow,
        @DefaultValue("1000") int inlineFacts) {}
