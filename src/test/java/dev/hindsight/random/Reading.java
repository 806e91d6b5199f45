package dev.hindsight.random;

import dev.hindsight.random.Batch.Mode;
import dev.hindsight.random.Batch.Row;
import dev.hindsight.random.Load.Said;
import dev.hindsight.testing.Api;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a batch says under a definition, and the codes with which it may be refused for its own content. */
record Reading(Load load, int suppressed, Set<String> refusals) {

    static Reading of(Batch batch, Definition definition, Set<Integer> erased) {
        Set<String> refusals = new TreeSet<>();
        Values omitted = Values.NONE;
        if (batch.mode() == Mode.FULL) {
            for (Column column : definition.columns()) {
                boolean missing =
                        batch.rows().stream().noneMatch(row -> row.picks().containsKey(column.field()));
                if (missing
                        && batch.options().missing() == null
                        && !batch.rows().stream().allMatch(Row::deleted)) {
                    refusals.add("missing-column");
                }
                if (!(missing && "keep".equals(batch.options().missing()))) {
                    omitted = omitted.with(column.field(), Values.NULL);
                }
            }
        }

        int suppressed = 0;
        List<Said> kept = new ArrayList<>();
        for (Row row : batch.rows()) {
            if (erased.contains(row.member())) {
                suppressed++;
                continue;
            }
            Said said = read(row, batch, definition, omitted);
            boolean clashes = kept.stream()
                    .anyMatch(other ->
                            other.member() == said.member() && other.at().equals(said.at()) && !other.equals(said));
            if (clashes && batch.options().duplicates() == null) {
                refusals.add("duplicate-key");
            }
            if (!(clashes && "first".equals(batch.options().duplicates()))) {
                kept.add(said);
            }
        }
        Instant at = definition.calendar().ofLoad(batch.effectiveAt());
        return new Reading(new Load(batch.mode(), at, Load.Fate.ACCEPTED, kept), suppressed, refusals);
    }

    private static Said read(Row row, Batch batch, Definition definition, Values omitted) {
        Calendar calendar = definition.calendar();
        Values values = omitted;
        for (Column column : definition.columns()) {
            Integer pick = row.picks().get(column.field());
            if (pick != null) {
                String meaning = Values.meaning(
                        Api.json(column.domain().literal(pick)), column.domain().type());
                values = values.with(column.field(), meaning);
            }
        }
        Instant loadTime = calendar.ofLoad(batch.effectiveAt());
        Instant ownTime = time(row.at(), calendar);
        Values said = row.deleted() ? null : values;
        return batch.mode() == Mode.FULL
                ? new Said(row.member(), loadTime, ownTime, null, said)
                : new Said(
                        row.member(), ownTime == null ? loadTime : ownTime, null, time(row.validTo(), calendar), said);
    }

    private static @Nullable Instant time(@Nullable String text, Calendar calendar) {
        return text == null ? null : calendar.ofLoad(text);
    }
}
