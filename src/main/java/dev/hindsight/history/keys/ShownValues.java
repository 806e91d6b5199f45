package dev.hindsight.history.keys;

import dev.hindsight.history.fold.Version;
import dev.hindsight.model.time.Tick;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compares what a member's versions show in one column, which is all that a follower of that column can see. */
public final class ShownValues {

    private record Run(Tick from, Tick to, @Nullable Object value) {}

    private ShownValues() {}

    /** A null differs from having no version, since a lookup then tries the rest of the member's group. */
    public static boolean differ(List<VersionRow> before, List<VersionRow> after, int position) {
        return !runs(before, position).equals(runs(after, position));
    }

    private static List<Run> runs(List<VersionRow> rows, int position) {
        List<Run> runs = new ArrayList<>();
        for (VersionRow row : rows) {
            Version version = row.version();
            Object value = version.cells().get(position);
            Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
            if (last != null && last.to().equals(version.validFrom()) && Objects.equals(last.value(), value)) {
                runs.set(runs.size() - 1, new Run(last.from(), version.validTo(), value));
            } else {
                runs.add(new Run(version.validFrom(), version.validTo(), value));
            }
        }
        return runs;
    }
}
