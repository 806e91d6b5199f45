package dev.hindsight.source.watermark;

import dev.hindsight.catalog.loads.Load;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.platform.Tuning;
import dev.hindsight.remote.read.RemoteRows;
import dev.hindsight.remote.read.RemoteSession;
import dev.hindsight.remote.read.ServerClock;
import dev.hindsight.source.declared.SourceDefinition;
import dev.hindsight.source.declared.Watermark;
import dev.hindsight.source.read.OpenSource;
import dev.hindsight.source.read.RowSelection;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows from the position that a source's active loads have reached, less the lookback. */
public final class RowsFromWatermark implements RowSelection {

    /**
     * What the run found beside its rows.
     *
     * @param before the progress from which it started
     * @param floors of the transactions that were open, by id
     * @param lowestUncommitted among the rows that it could see but not load
     */
    private record Found(
            WatermarkQuery query,
            Instant time,
            WatermarkProgress before,
            BigDecimal start,
            SourceSurvey survey,
            Map<String, BigDecimal> floors,
            Optional<BigDecimal> lowestUncommitted) {}

    private final Watermark watermark;
    private final WatermarkStore watermarks;
    private final Tuning tuning;
    private final RowsOfThisRun rowsRead;
    private boolean showsThePresent;
    private @Nullable Found found;

    public RowsFromWatermark(Watermark watermark, WatermarkStore watermarks, Tuning tuning) {
        this.watermark = watermark;
        this.watermarks = watermarks;
        this.tuning = tuning;
        rowsRead = new RowsOfThisRun(tuning);
    }

    @Override
    public void read(OpenSource source) throws SQLException {
        RemoteSession session = source.session();
        session.beginReading(source.zone());
        ServerClock clock = session.clock();
        Instant now = source.clock().instant();
        WatermarkQuery query = WatermarkQuery.of(watermark, source);
        WatermarkProgress before = watermarks
                .progress(query.scale())
                .map(stored -> stored.notAheadOf(clock, now, query.column()))
                .orElseGet(() -> WatermarkProgress.none(now));
        SourceSurvey survey = SourceSurvey.take(source, query, clock, before);
        Map<String, BigDecimal> floors = before.floorsOf(survey.open());
        BigDecimal start = before.start(query.column(), floors.keySet());

        session.beginReadingEveryRow(source.zone());
        if (watermark.lookback() == null) {
            requireNoLateNumbers(query, survey);
        }
        try (var uncommitted = session.showsUncommittedRows() ? new UncommittedRows(query, tuning) : null) {
            RemoteRows rows = query.rowsFrom(start);
            if (session.holdsInstants(rows.fields().get(query.field().position() - 1))) {
                // A time that MariaDB has computed can turn out to be an instant, and then its position is in UTC.
                survey = survey.notAbove(query.column().positionAt(clock.inUtc()));
            }
            var feeder = new WatermarkFeeder(query, rows, before, watermarks.erasedFrom(source.dimension()));
            showsThePresent = feeder.showsThePresent();
            while (rows.next()) {
                feeder.feed().ifPresent(rowsRead::add);
                if (uncommitted != null) {
                    uncommitted.addCommitted(rows);
                }
            }
            found = new Found(
                    query,
                    now,
                    before,
                    start,
                    survey,
                    floors,
                    uncommitted == null ? Optional.empty() : uncommitted.lowestFrom(start));
        }
    }

    @Override
    public boolean showsThePresent() {
        return showsThePresent;
    }

    @Override
    public boolean hasNewRows(Set<Long> rejectedRows) {
        return !Objects.requireNonNull(found)
                .before()
                .remembered()
                .areTheOverflow(loaded(rejectedRows)
                        .filter(RowsOfThisRun.Row::isNew)
                        .mapToLong(RowsOfThisRun.Row::fingerprint));
    }

    @Override
    public void withoutLoad(Set<Long> rejectedRows) {
        Found run = Objects.requireNonNull(found);
        watermarks.replaceLatest(run.query().scale(), progress(run, rejectedRows, run.time()));
    }

    @Override
    public void beforeCommit(Load load, Set<Long> rejectedRows) {
        Found run = Objects.requireNonNull(found);
        watermarks.add(
                run.query().scale(), load, progress(run, rejectedRows, Objects.requireNonNull(load.effectiveAt())));
    }

    @Override
    public void close() {
        rowsRead.close();
    }

    private WatermarkProgress progress(Found run, Set<Long> rejectedRows, Instant loadTime) {
        WatermarkColumn column = run.query().column();
        BigDecimal reached = loaded(rejectedRows)
                .flatMap(row -> row.storablePosition().stream())
                .filter(run.survey()::allows)
                .reduce(run.before().reached(), BigDecimal::max);
        var progress = new WatermarkProgress(
                reached, run.time(), held(run, rejectedRows), Optional.of(run.floors()), RememberedRows.NONE);
        Stream<RememberedRows.Row> notReadAgain = run.before().remembered().below(run.start());
        BigDecimal start = progress.start(column, run.floors().keySet());
        RememberedRows known = RememberedRows.from(
                start,
                progress.start(column, Set.of()),
                Stream.concat(notReadAgain, loaded(rejectedRows).map(row -> row.asKnown(loadTime))));
        known.addOverflow(loaded(rejectedRows).map(row -> row.asKnown(loadTime)).filter(row -> !row.isBelow(start)));
        return progress.knowing(known);
    }

    /**
     * A rejected row holds the start back, since whatever mends it may not move its value, and so does one that is not
     * committed. Their own positions may be erased values, so the start is held at the nearest that is not.
     */
    private Optional<BigDecimal> held(Found run, Set<Long> rejectedRows) {
        Stream<BigDecimal> rejected = rowsRead.stream()
                .filter(row -> rejectedRows.contains(row.number()))
                .flatMap(row -> row.position().stream());
        return Stream.concat(rejected, run.lowestUncommitted().stream())
                .min(Comparator.naturalOrder())
                .map(lowest -> rowsRead.stream()
                        .flatMap(row -> row.storablePosition().stream())
                        .filter(position -> position.compareTo(lowest) <= 0)
                        .reduce(run.start(), BigDecimal::max));
    }

    private Stream<RowsOfThisRun.Row> loaded(Set<Long> rejectedRows) {
        return rowsRead.stream().filter(row -> !rejectedRows.contains(row.number()));
    }

    /**
     * Refuses a column of numbers with no lookback if a lower number may still turn up, since no other default would be
     * safe.
     */
    private static void requireNoLateNumbers(WatermarkQuery query, SourceSurvey survey) throws SQLException {
        String column = "watermark.column " + Excerpt.quoted(query.field().name());
        SourceDefinition.require(
                survey.ceiling().isPresent(),
                column + " is a number, and this server does not tell which numbers its open transactions have taken."
                        + " Set watermark.lookback to more than are taken while one transaction runs, or use a timestamp"
                        + " column or a syncFlag.");
        SourceDefinition.require(
                !query.isFromCachedSequence(),
                column + " comes from a sequence with a CACHE, so a session can use a low number long after another has"
                        + " used a high one. Alter the sequence to CACHE 1, use a timestamp column or a syncFlag, or set"
                        + " watermark.lookback to more than are taken while one session lasts.");
    }
}
