package dev.hindsight.history.keys;

import dev.hindsight.history.fold.Version;
import dev.hindsight.model.value.Values;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * New values in the cells that all of a member's versions share.
 *
 * @param cells the cells of any one of the member's new versions
 * @param positions where the shared cells are among them
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Overwrite(Values cells, int[] positions, Instant time) {

    /** There is an overwrite if every old row shows other shared values than the new rows do. */
    static Optional<Overwrite> between(List<VersionRow> before, List<VersionRow> after, int[] positions, Instant time) {
        if (before.isEmpty() || after.isEmpty()) {
            return Optional.empty();
        }
        Values cells = after.get(0).version().cells();
        for (VersionRow row : before) {
            if (row.version().cells().agreesWith(cells, positions)) {
                return Optional.empty();
            }
        }
        return Optional.of(new Overwrite(cells, positions, time));
    }

    public Version over(Version old) {
        @Nullable Object[] shown = old.cells().toArray(cells.size());
        for (int position : positions) {
            shown[position] = cells.get(position);
        }
        return new Version(
                old.number(), old.validFrom(), old.validTo(), old.deletedAt(), old.livingFrom(), new Values(shown));
    }
}
