package dev.hindsight.store.journal;

import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Measures the most that a fold of a member could ever have to read, whichever loads are reverted later. That is all of
 * its entries that are not reverted now, except that only one reload can count at a time.
 */
public final class JournalWeights {

    public record Weighed(MemberKey member, long weight) {}

    private final DimensionTables tables;
    private final Ledger ledger;
    private final HistoryWeight weight;

    public JournalWeights(DimensionTables tables, Definition definition, Ledger ledger) {
        this.tables = tables;
        this.ledger = ledger;
        weight = new HistoryWeight(definition);
    }

    public Map<MemberKey, Long> of(List<MemberKey> members) {
        Map<MemberKey, Long> weights = new HashMap<>();
        tables.forEachRow(
                members,
                keys -> query(SqlFragment.format("member_key = any (%s)", keys)),
                row -> weights.put(new MemberKey(row.getBytes(1)), row.getLong(2)));
        return weights;
    }

    /** Reads the whole journal. */
    public Optional<Weighed> heaviest() {
        SqlFragment query = SqlFragment.format("%s order by 2 desc limit 1", query(SqlFragment.ALWAYS));
        return tables.list(query, (row, number) -> new Weighed(new MemberKey(row.getBytes(1)), row.getLong(2))).stream()
                .findFirst();
    }

    private SqlFragment query(SqlFragment members) {
        return SqlFragment.format(
                """
                select member_key, coalesce(sum(weight) filter (where not reload), 0) + coalesce(max(weight) filter (where reload), 0)
                from (select member_key, arrival = any (%s) as reload, sum(%s) as weight from %s
                      where %s and arrival <> all (%s) group by member_key, arrival) of_load
                group by member_key
                """,
                SqlFragment.array(ledger.reloads()),
                weight.ofEntrySql(),
                tables.journal(),
                members,
                SqlFragment.array(ledger.revertedLoads()));
    }
}
