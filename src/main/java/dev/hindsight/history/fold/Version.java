package dev.hindsight.history.fold;

import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.Values;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A member over {@code [validFrom, validTo)}.
 *
 * @param number the version's place among the member's, counted from 1
 * @param livingFrom the start before it was moved back, or null for an inferred member, which never lived
 * @param cells in the order of {@link dev.hindsight.model.definition.Definition#cells}
 */
public record Version(
        int number,
        Tick validFrom,
        Tick validTo,
        @Nullable Tick deletedAt,
        @Nullable Tick livingFrom,
        Values cells) {

    public boolean isInferred() {
        return livingFrom == null;
    }

    public boolean isDeleted() {
        return deletedAt != null;
    }

    public boolean isValidAt(Tick time) {
        return !time.isBefore(validFrom) && time.isBefore(validTo);
    }

    public boolean isLivingAt(Tick time) {
        return isValidAt(time)
                && livingFrom != null
                && !time.isBefore(livingFrom)
                && (deletedAt == null || time.isBefore(deletedAt));
    }

    /** Whether users see no difference between the two. They do not see {@code livingFrom}. */
    public boolean showsAs(Version other) {
        return number == other.number
                && validFrom.equals(other.validFrom)
                && validTo.equals(other.validTo)
                && Objects.equals(deletedAt, other.deletedAt)
                && isInferred() == other.isInferred()
                && cells.equals(other.cells);
    }

    public boolean differsAtMostInEndAndNumber(Version other) {
        return equals(new Version(number, other.validFrom, validTo, deletedAt, other.livingFrom, other.cells));
    }

    Version livingSince(Tick start) {
        return new Version(number, start, validTo, deletedAt, start, cells);
    }

    Version startingAt(Tick start) {
        return new Version(number, start, validTo, deletedAt, livingFrom, cells);
    }
}
