package dev.hindsight.input;

import java.time.ZoneId;
import java.util.List;

/**
 * What a caller wants from a batch.
 *
 * @param ignored fields to drop
 * @param zone in which a time without an offset is read
 */
public record Shape(List<Slot> slots, List<String> ignored, UnknownFields unknown, ZoneId zone) {

    /** What becomes of a field that matches no slot and is not ignored. */
    public enum UnknownFields {
        REFUSE,
        IGNORE
    }
}
