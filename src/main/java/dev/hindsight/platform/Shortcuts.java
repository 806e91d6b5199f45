package dev.hindsight.platform;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * One switch for each shortcut. A shortcut only saves time, so tests switch it off to hold it to the plain path.
 *
 * @param skipping whether a full load passes over the rows that an earlier one had
 * @param resuming whether a member is carried on from its last versions, and not folded from its whole journal
 * @param trimming whether a horizon cuts off the versions that have ended, and does not fold the rest anew
 * @param secondConnection whether a large change reads, or a first load writes its journal, beside its other writes
 * @param oneMemberRead whether a read of one member takes a single statement
 * @param repeatedSchemas whether a change event's schema is passed over if an earlier event had it
 * @param directMends whether the facts of a new or a deleted version get their keys with no lookup
 */
@ConfigurationProperties("hindsight.shortcuts")
public record Shortcuts(
        @DefaultValue("true") boolean skipping,
        @DefaultValue("true") boolean resuming,
        @DefaultValue("true") boolean trimming,
        @DefaultValue("true") boolean secondConnection,
        @DefaultValue("true") boolean oneMemberRead,
        @DefaultValue("true") boolean repeatedSchemas,
        @DefaultValue("true") boolean directMends) {}
