package dev.hindsight.platform;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * Every limit on input, each set above real use.
 *
 * @param bodySize of an upload as it is sent
 * @param expandedSize of an upload after gzip, or a workbook's own compression, is undone
 * @param cellSize of one value
 * @param rowSize of one row
 * @param keySize of a member's encoded key; PostgreSQL cannot index more than about 2.6 kB
 * @param columns of a dimension
 * @param fields of an input row, wanted or not
 * @param jsonDepth of a {@code json} value
 * @param digits of a number
 * @param exponent of a number, either way
 * @param memberRows of one member in one batch, since a member's history is computed in memory
 * @param memberSize of one member's history while it is computed, in heap
 * @param waitingLoads in one instance, running ones included
 * @param runningLoads in one instance; each holds a database connection and its share of the heap
 */
@ConfigurationProperties("hindsight.limits")
public record Limits(
        @DefaultValue("10GB") DataSize bodySize,
        @DefaultValue("10GB") DataSize expandedSize,
        @DefaultValue("1MB") DataSize cellSize,
        @DefaultValue("8MB") DataSize rowSize,
        @DefaultValue("1KB") DataSize keySize,
        @DefaultValue("500") int columns,
        @DefaultValue("5000") int fields,
        @DefaultValue("64") int jsonDepth,
        @DefaultValue("1000") int digits,
        @DefaultValue("1000") int exponent,
        @DefaultValue("200000") int memberRows,
        @DefaultValue("256MB") DataSize memberSize,
        @DefaultValue("100") int waitingLoads,
        @DefaultValue("4") int runningLoads) {}
