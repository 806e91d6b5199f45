package dev.hindsight.delivery.facts;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.StoredJson;
import dev.hindsight.delivery.facts.sql.FactColumn;
import dev.hindsight.delivery.facts.sql.FactDialect;
import dev.hindsight.delivery.facts.sql.ScratchTable;
import dev.hindsight.delivery.jdbc.StagingTable;
import dev.hindsight.delivery.jdbc.TargetSession;
import dev.hindsight.delivery.jdbc.TargetTable;
import dev.hindsight.delivery.rows.Bookmark;
import dev.hindsight.delivery.rows.Extent;
import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.delivery.rows.RelationRows;
import dev.hindsight.model.definition.SystemColumn;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.store.merge.Groups;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StopWatch;

/** One run's work on a target's facts. Making it checks every listing, and writes nothing. */
public final class FactMender {

    private static final String STAND_IN = "hindsight_stand_in";

    private final FactDialect dialect;
    private final TargetTable table;
    private final KeysTable keys;
    private final FactRules rules;
    private final Groups groups;
    private final List<KeyedFacts> all;
    private final Bookmark.@Nullable Facts before;
    private final boolean checksEveryFact;
    private final Map<String, List<TouchedFacts>> touchedByAlias = new HashMap<>();
    private final StopWatch watch = new StopWatch();
    private List<FactCounts> counts = List.of();

    private Optional<RegroupedFacts> regrouped = Optional.empty();
    private int scratchTables;

    public FactMender(
            TargetSession session,
            TargetTable table,
            RelationRows rows,
            Extent extent,
            List<FactListing> listings,
            FactTables tables,
            FactRules rules) {
        this.table = table;
        this.rules = rules;
        dialect = FactDialect.of(session);
        groups = rows.reading().groups();
        keys = new KeysTable(dialect, session.quote(table.name()), rows);
        all = IntStream.range(0, listings.size())
                .mapToObj(at -> KeyedFacts.of(at, listings.get(at), tables.get(at), keys))
                .toList();
        Optional<Bookmark> last = table.lastRecord();
        before = last.map(Bookmark::facts).orElse(null);
        checksEveryFact = extent == Extent.WHOLE
                || before == null
                || hidesGroupsSince(
                        last.orElseThrow().revision(), rows.reading().dimension())
                || !before.checkedAt().plus(rules.checkInterval()).isAfter(rows.asOf())
                || before.checkedAt().isAfter(rows.asOf());
        dialect.execute(dialect.planning(/* byIndex= */ false));
        all.forEach(facts -> naming(facts, () -> requireRights(facts)));
    }

    /** What is erased or forgotten is gone from earlier revisions too, so nothing tells whose facts found it through their group. */
    private static boolean hidesGroupsSince(long revision, Dimension dimension) {
        return dimension.hasErasedMergesSince(revision)
                || (dimension.hasHadMerges() && dimension.horizonRevision() > revision);
    }

    /** Whether a table is listed that no run has mended as it is listed now. Such a run must write the whole relation. */
    public boolean hasNewListing() {
        return all.stream().anyMatch(this::isNew);
    }

    /** Makes or alters the target's table for the staged rows, with the indexes that lookups need. */
    public void reshapeTable(StagingTable staged) {

        var indexes = new SearchIndexes(keys, table.owner() + "_by_", all);
        indexes.dropUnwanted(table.name());
        table.reshape(staged, /* usesOtherTables= */ true);
        indexes.createMissing(dialect.indexesOf(table.name()));
    }

    /** Notes which facts the staged changes touch. This comes before they are written to the target's table. */
    public void noteChanges(StagingTable staged) {
        if (!checksEveryFact) {
            timed(() -> all.forEach(facts -> touchedByAlias
                    .computeIfAbsent(facts.alias(), any -> new ArrayList<>())
                    .add(new TouchedFacts(keys, facts, staged, rules, "hindsight_touched_" + scratchTables++))));
        }
    }

    /** Notes which facts the revisions after this one touch by way of their members' groups. */
    public void noteGroupsSince(long revision) {
        if (!checksEveryFact
                && keys.hasHadMerges()
                && revision < keys.rows().reading().revision()) {
            timed(() -> regrouped = RegroupedFacts.since(revision, keys));
        }
    }

    /** Mends the facts that the noted changes touch, and those with no key, or else all if that is due. */
    public void mend() {
        mend(keys);
    }

    /** Counts as {@link #mend} would once the staged rows were written, without touching the target's table. */
    public void countAgainst(StagingTable staged) {
        RelationColumn issued = keys.columnOf(SystemColumn.ISSUED_KEY);
        String columns = Stream.of(
                        List.of(issued),
                        keys.spanColumns(),
                        keys.businessKey(),
                        all.stream()
                                .flatMap(facts -> facts.matchedColumns().stream())
                                .toList())
                .flatMap(List::stream)
                .distinct()
                .map(column -> staged.valueOf(column) + " as " + dialect.quote(column.name()))
                .collect(Collectors.joining(", "));
        List<FactDialect.Field> byKey = List.of(keys.field(issued));
        ScratchTable.create(dialect, STAND_IN, "select " + columns + " from " + staged.asStaged(), byKey);
        dialect.execute(List.of(dialect.createIndex(STAND_IN, STAND_IN + "_key", keys.indexOn(keys.businessKey()))));
        new SearchIndexes(keys.named(STAND_IN), STAND_IN + "_by_", all).createMissing(List.of());
        mend(keys.named(STAND_IN));
    }

    /** What the bookmark is to say of the facts, once they are mended. */
    public Bookmark.Facts record() {
        return new Bookmark.Facts(
                checksEveryFact || before == null ? keys.rows().asOf() : before.checkedAt(),
                all.stream().collect(Collectors.toMap(this::identityOf, FactMender::firstDayOf, (one, other) -> one)));
    }

    public FactReport report() {
        return new FactReport(
                counts,
                all.stream()
                        .flatMap(facts -> facts.missingIndexes().stream())
                        .distinct()
                        .toList(),
                Duration.ofNanos(watch.getTotalTimeNanos()));
    }

    private void mend(KeysTable versions) {
        timed(() -> {
            dialect.execute(dialect.planning(/* byIndex= */ false));
            all.forEach(facts ->
                    touching(facts).forEach(touched -> write(facts, () -> dialect.execute(touched.directUpdates()))));
            counts = all.stream()
                    .map(facts -> scopesOf(facts).stream()
                            .map(scope -> mend(versions, facts, scope))
                            .reduce(FactCounts.NONE, FactCounts::plus))
                    .toList();
        });
    }

    private List<FactScope> scopesOf(KeyedFacts facts) {
        if (checksEveryFact) {
            return List.of(FactScope.ALL);
        }
        List<FactScope> scopes = new ArrayList<>();
        touching(facts).forEach(touched -> scopes.addAll(touched.scopes()));
        regrouped.ifPresent(changes -> scopes.addAll(changes.scopes(facts)));
        if (facts.namesItsMember()) {
            scopes.add(FactScope.withoutKey(facts));
        }
        return scopes;
    }

    private FactCounts mend(KeysTable versions, KeyedFacts facts, FactScope scope) {
        Mends mends = Mends.find(versions, facts, scope, groups);
        FactCounts found = mends.counts();
        if (rules.dryRun()) {
            return found;
        }
        if (found.rekeyed() > 0 && isNew(facts) && !rules.allowLoss()) {
            throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                    ("%s is newly listed, and %d of its facts have a key that a lookup does not give: %s. No row was written. Check that these are keys of this dimension,"
                                    + " and that the listing names the right columns. To replace them for good, run the target with allowLoss=true.")
                            .formatted(facts.title(), found.rekeyed(), mends.examplesOfRekeys()));
        }
        write(facts, mends::apply);
        return found;
    }

    private List<TouchedFacts> touching(KeyedFacts facts) {
        return touchedByAlias.getOrDefault(facts.alias(), List.of());
    }

    private void write(KeyedFacts facts, Runnable updates) {
        if (rules.givesWay()) {
            dialect.execute(List.of(dialect.givingWay()));
        }
        naming(facts, updates);
    }

    /** The database checks the rights for a statement that it only plans. */
    private void requireRights(KeyedFacts facts) {
        String read = Stream.concat(Stream.of(facts.time().column()), facts.memberColumns().stream())
                .map(column -> facts.alias() + "." + dialect.quote(column.name()) + " is null")
                .collect(Collectors.joining(" and "));
        dialect.execute(List.of("explain "
                + dialect.update(
                        facts.table(),
                        facts.alias(),
                        facts.keyColumn(),
                        facts.key(),
                        "(select 1) nothing",
                        read + " and 1 = 0")));
    }

    /** Moving {@code since} back opens facts that no run has seen, so that makes a listing new too. */
    private boolean isNew(KeyedFacts facts) {
        LocalDate mendedFrom = before == null ? null : before.firstDays().get(identityOf(facts));
        return mendedFrom == null || firstDayOf(facts).isBefore(mendedFrom);
    }

    private String identityOf(KeyedFacts facts) {
        return DigestUtils.sha256Hex(StoredJson.write(List.of(
                        table.owner(),
                        facts.title(),
                        facts.time().column().name(),
                        facts.memberColumns().stream().map(FactColumn::name).toList(),
                        facts.matchedColumns().stream()
                                .map(RelationColumn::identity)
                                .toList())))
                .substring(0, 24);
    }

    private static LocalDate firstDayOf(KeyedFacts facts) {
        return Objects.requireNonNullElse(facts.listing().since(), LocalDate.MIN);
    }

    /** The database's own message may not say which table it is about. */
    private static void naming(KeyedFacts facts, Runnable work) {
        try {
            work.run();
        } catch (Problem failure) {
            throw failure.code().problem(facts.title() + " could not be mended. " + failure.detail());
        }
    }

    private void timed(Runnable work) {
        watch.start();
        work.run();
        watch.stop();
    }
}
