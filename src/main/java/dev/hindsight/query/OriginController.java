package dev.hindsight.query;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.catalog.Ledgers;
import dev.hindsight.history.Ledger;
import dev.hindsight.history.MemberEvidence;
import dev.hindsight.history.MemberJournal;
import dev.hindsight.history.ValueOrigins;
import dev.hindsight.history.VersionRow;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.SurrogateKey;
import dev.hindsight.platform.MemoryBudget;
import dev.hindsight.store.Journal;
import dev.hindsight.store.SqlFragment;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
class OriginController {

    @Schema(description = "Which feed gave each value of a version")
    record VersionFeeds(
            long surrogateKey,

            @Schema(description = "By column. One that is null has none.")
            Map<String, String> feeds) {}

    private final RevisionReader reader;
    private final Ledgers ledgers;
    private final MemoryBudget budget;

    OriginController(RevisionReader reader, Ledgers ledgers, MemoryBudget budget) {
        this.reader = reader;
        this.ledgers = ledgers;
        this.budget = budget;
    }

    @GetMapping(
            path = ApiOutline.DIMENSION + "/versions/{surrogateKey}/feeds",
            produces = MediaType.APPLICATION_JSON_VALUE)
    @Operation(tags = ApiOutline.AUDIT, summary = "The feed that gave each value of a version")
    VersionFeeds getVersionFeeds(@PathVariable String name, @Parameter(example = "1") @PathVariable long surrogateKey) {
        return reader.read(name, new AtRevision(null, null), reading -> {
            VersionRow row = reading.resolve(new SurrogateKey(surrogateKey));
            long weight = reading.dimension().heaviestMember();
            return new VersionFeeds(
                    row.surrogateKey().value(), budget.forAnswer(weight, () -> feedsOf(row, reading, weight)));
        });
    }

    private Map<String, String> feedsOf(VersionRow row, DimensionAtRevision reading, long weight) {
        Map<String, String> feeds = new LinkedHashMap<>();
        try (MemoryBudget.Claim claim = budget.claim()) {
            claim.add(weight);
            new ValueOrigins(reading.definition())
                    .of(row.version(), evidence(reading, row.member()))
                    .forEach((column, feed) -> feeds.put(column.name(), feed.name()));
        }
        return feeds;
    }

    /** A load may commit meanwhile, so the journal is read through the ledger that was read before it. */
    private MemberEvidence evidence(DimensionAtRevision reading, MemberKey member) {
        Ledger ledger = ledgers.of(reading.dimension());
        var journal = new Journal(reading.tables(), reading.definition());
        SqlFragment known =
                journal.mattering(ledger, ledger.revertedLoads()).and(Journal.arrivedBy(reading.revision()));
        return new MemberJournal(
                        ledger,
                        journal.read(List.of(member), known, Long.MAX_VALUE)
                                .orElseThrow()
                                .getOrDefault(member, List.of()))
                .evidence();
    }
}
