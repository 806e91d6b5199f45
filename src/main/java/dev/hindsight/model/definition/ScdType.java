package dev.hindsight.model.definition;

import java.util.Arrays;
import java.util.Optional;

/** What a change of a column does to a member's versions. */
public enum ScdType {
    /** Ignored: every version shows the first value that was not null. */
    TYPE_0(0),
    /** Overwrites. */
    TYPE_1(1),
    /** Opens a version. */
    TYPE_2(2),
    /** Overwrites, and keeps the previous value beside it. */
    TYPE_3(3),
    /** Opens a version as Type 2 does, and SQL shows a current table and a history table. */
    TYPE_4(4),
    /** Opens a version, which also shows the previous and the latest value. */
    TYPE_6(6);

    private final int number;

    ScdType(int number) {
        this.number = number;
    }

    public static Optional<ScdType> of(int number) {
        return Arrays.stream(values()).filter(type -> type.number == number).findFirst();
    }

    public int number() {
        return number;
    }

    public boolean opensVersions() {
        return this == TYPE_2 || this == TYPE_4 || this == TYPE_6;
    }

    public boolean showsLatest() {
        return this == TYPE_1 || this == TYPE_3 || this == TYPE_6;
    }

    public boolean showsPrevious() {
        return this == TYPE_3 || this == TYPE_6;
    }
}
