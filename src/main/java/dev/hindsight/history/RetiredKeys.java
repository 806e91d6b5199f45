package dev.hindsight.history;

import dev.hindsight.model.Tick;
import java.util.List;
import java.util.Optional;

/** Where a surrogate key leads once its version is gone. The {@code _keys} relation says the same in SQL. */
public final class RetiredKeys {

    private RetiredKeys() {}

    /**
     * The version valid at the key's first start, else the next, else the last. Nothing means the unknown member.
     *
     * @param versions the member's, in time order
     */
    public static Optional<VersionRow> resolve(Tick issuedFrom, List<VersionRow> versions) {
        return versions.stream()
                .filter(row -> issuedFrom.isBefore(row.version().validTo()))
                .findFirst()
                .or(() -> versions.stream().reduce((earlier, later) -> later));
    }
}
