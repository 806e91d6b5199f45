package dev.hindsight.random.scenario;

import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A system that feeds the dimension. Its id is its identity, which outlives a rename.
 *
 * @param guards its own, or null if those of the dimension apply
 */
public record Feed(
        int id, int renames, boolean enriches, @Nullable LocalDate until, Definition.@Nullable Guards guards) {

    /** The one feed of a definition that lists none. */
    public static final Feed MAIN = new Feed(0, 0, false, null, null);

    public String name() {
        return nameAfter(renames);
    }

    @Nullable
    public String renamedFrom() {
        return renames == 0 ? null : nameAfter(renames - 1);
    }

    private String nameAfter(int count) {
        return List.of("main", "crm", "erp", "shop").get(id) + (count == 0 ? "" : count);
    }

    public Feed renamed() {
        return new Feed(id, renames + 1, enriches, until, guards);
    }

    public Feed setUpAs(Feed other) {
        return new Feed(id, renames, other.enriches, other.until, other.guards);
    }
}
