package dev.hindsight.catalog.loads;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.StoredJson;
import dev.hindsight.catalog.Turn;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.problem.QuotedValues;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/**
 * Keeps erased and forgotten values out of the stored failures of loads, sync flags and targets. A quoted value cannot be tied to a
 * member or a column, so all of them go, and the reasons stay.
 */
@Component
public class StoredFailures {

    private final JdbcTemplate jdbc;
    private final Dimensions dimensions;

    StoredFailures(JdbcTemplate jdbc, Dimensions dimensions) {
        this.jdbc = jdbc;
        this.dimensions = dimensions;
    }

    /** What may be stored of a load's failure. The caller has locked the load. */
    public LoadFailure storable(Load load, Problem problem) {
        LoadFailure failure = LoadFailure.of(problem);
        boolean mayQuote = Boolean.TRUE.equals(
                jdbc.queryForObject("select may_quote from hindsight.load where id = ?", Boolean.class, load.id()));
        return mayQuote
                        && !mayReachBeforeHorizon(load)
                        && (failure.quotesOnlyKnownMembers() || !dimensions.hasErasedMembers(load.dimensionId()))
                ? failure
                : failure.withoutValues();
    }

    /** Only the rows of a full load are known to be of its time. */
    private boolean mayReachBeforeHorizon(Load load) {
        Instant time = load.effectiveAt();
        return horizonOf(load.dimensionId())
                .filter(horizon -> load.mode() != LoadMode.FULL || (time != null && time.isBefore(horizon)))
                .isPresent();
    }

    private Optional<Instant> horizonOf(long dimensionId) {
        return dimensions.findById(dimensionId).flatMap(Dimension::horizon);
    }

    /** What may be stored of a failure in another database, which may still have rows that are erased or forgotten here. */
    public String storable(long dimensionId, String detail) {
        return dimensions.findById(dimensionId).filter(this::mayHaveLostValues).isPresent()
                ? QuotedValues.removeFrom(detail)
                : detail;
    }

    private boolean mayHaveLostValues(Dimension dimension) {
        return dimension.horizonDay() != null
                || dimensions.hasErasedMembers(dimension.id())
                || dimension.parents().stream()
                        .flatMap(parent -> dimensions.findByName(parent).stream())
                        .anyMatch(this::mayHaveLostValues);
    }

    /**
     * Takes the quoted values out of the stored failures of a dimension and its followers. It reaches the loads under way too,
     * since one may have been refused in its turn and not have stored why yet. That holds up their heartbeats, so it comes last
     * in a turn.
     */
    public void forgetValues(Turn turn) {
        forgetValues(turn.dimension());
        turn.descendants().forEach(follower -> forgetValues(follower.dimension()));
    }

    private void forgetValues(Dimension dimension) {
        List<Long> loadIds = jdbc.query("""
                update hindsight.load set may_quote = false
                where dimension_id = ? and may_quote and status in ('QUEUED', 'RUNNING', 'FAILED') returning id
                """, (row, number) -> row.getLong(1), dimension.id());
        for (long id : loadIds) {
            jdbc.query(
                            "select problem from hindsight.load where id = ? and problem is not null",
                            (row, number) -> StoredJson.read(row.getString(1), LoadFailure.class),
                            id)
                    .forEach(failure -> jdbc.update(
                            "update hindsight.load set problem = ?::jsonb where id = ?",
                            StoredJson.write(failure.withoutValues()),
                            id));
        }
        forgetValues(dimension, "hindsight.source", "flag_failure");
        forgetValues(dimension, "hindsight.target", "failure");
    }

    private void forgetValues(Dimension dimension, String table, String column) {
        jdbc.query(
                        "select id, %2$s from %1$s where dimension_id = ? and %2$s is not null for no key update"
                                .formatted(table, column),
                        (row, number) -> Map.entry(row.getLong(1), row.getString(2)),
                        dimension.id())
                .forEach(failed -> jdbc.update(
                        "update %s set %s = ? where id = ?".formatted(table, column),
                        QuotedValues.removeFrom(failed.getValue()),
                        failed.getKey()));
    }
}
