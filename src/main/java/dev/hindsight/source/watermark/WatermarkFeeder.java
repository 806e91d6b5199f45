package dev.hindsight.source.watermark;

import dev.hindsight.input.rows.InputRow;
import dev.hindsight.load.options.MergeFields;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.remote.read.RemoteRows;
import dev.hindsight.remote.read.ResultField;
import dev.hindsight.source.read.LoadIntake;
import dev.hindsight.source.read.RowFeeder;
import dev.hindsight.store.erasure.ErasedMembers;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Hands a watermark's rows to the load, and tells what may be remembered of each. */
final class WatermarkFeeder {

    /** The number of a row that the load does not get. Its own are counted from 1. */
    private static final long LEFT_OUT = 0;

    private final WatermarkQuery query;
    private final RememberedRows known;
    private final ErasedMembers erased;
    private final RemoteRows.Cell watermarkCell;
    private final boolean showsThePresent;
    private final RereadRowDating rereading;
    private final RowFeeder feeder;
    private final Predicate<Instant> isBeforeHorizon;
    private final Function<InputRow, Optional<Instant>> refusableTime;
    private final Function<InputRow, Optional<MemberKey>> members;
    private final Function<InputRow, Optional<MemberKey>> mergedInto;
    private final Map<String, Integer> columnIds;

    WatermarkFeeder(WatermarkQuery query, RemoteRows rows, WatermarkProgress before, ErasedMembers erased) {
        this.query = query;
        known = before.remembered();
        this.erased = erased;
        watermarkCell = rows.cell(query.field());
        LoadIntake intake = query.source().intake();
        Predicate<ResultField> isWatermark =
                field -> field.position() == query.field().position();
        // As a sync flag does, the column needs no place in the dimension.
        List<ResultField> fields = rows.fields().stream()
                .filter(isWatermark.negate().or(intake::isUsed))
                .toList();
        showsThePresent = intake.timeField(fields).filter(isWatermark).isPresent();
        rereading = new RereadRowDating(known, before.forgottenRows(query.column()), intake, fields, showsThePresent);
        feeder = new RowFeeder(intake, rows, fields, rereading.addedNames());
        Definition definition = query.source().definitionOfRows();
        Optional<Instant> horizon = query.source()
                .dimension()
                .horizon()
                .filter(any -> !query.source().run().pullsMerges());
        isBeforeHorizon = time -> horizon.filter(time::isBefore).isPresent();
        refusableTime = showsThePresent && fields.stream().noneMatch(intake::isEnd)
                ? row -> Optional.empty()
                : row -> intake.ownTime(row).map(definition.timeScale()::startOf);
        members = intake.members(definition);
        mergedInto = query.source().run().pullsMerges()
                ? intake.members(MergeFields.keyedByInto(definition))
                : row -> Optional.empty();
        columnIds =
                Column.idsByFieldName(query.source().dimension().definition().columns());
    }

    /** Whether the watermark's field is the one that gives the rows their own time. */
    boolean showsThePresent() {
        return showsThePresent;
    }

    /** Hands the current row over. Gives nothing for one that names an erased member, which the load only counts. */
    Optional<RowsOfThisRun.Row> feed() throws SQLException {
        @Nullable Object[] cells = feeder.cells();
        Object value = watermarkCell.get();
        InputRow row = feeder.typed(cells);
        Optional<MemberKey> member = members.apply(row);
        if (member.filter(erased::contains).isPresent()
                || mergedInto.apply(row).filter(erased::contains).isPresent()) {
            feeder.feed(row);
            return Optional.empty();
        }
        Set<Integer> erasedIds = member.map(erased::erasedColumnIds).orElse(Set.of());
        Predicate<ResultField> isErased = field -> !erasedIds.isEmpty()
                && erasedIds.contains(columnIds.getOrDefault(FieldNames.normalize(field.name()), 0));
        boolean isPositionErased = isErased.test(query.field());
        long tag = member.map(RememberedRows::tagOf).orElse(RememberedRows.ANYBODY);
        long fingerprint = rereading.fingerprint(cells, isPositionErased ? null : value, isErased);
        boolean isNew = known.firstLoaded(fingerprint).isEmpty();
        Optional<BigDecimal> position = query.column().positionOf(value);
        Optional<Instant> firstLoaded = rereading.restate(fingerprint, tag, position, cells);
        boolean isRepeat = !isNew || firstLoaded.isPresent();
        InputRow dated = isRepeat ? feeder.typed(cells) : row;
        Optional<RememberedRows.Row> unplaced = known.findWithoutPosition(fingerprint);
        // The lookback reads a quiet table's last rows for good. Once the horizon has passed them, a load would refuse
        // them, or
        // store again what is forgotten. Only a table that shows the present goes on saying the rows that still hold.
        boolean isLeftOut = (firstLoaded.filter(isBeforeHorizon).isPresent()
                        && (!showsThePresent || unplaced.isPresent()))
                || (isRepeat
                        && refusableTime.apply(dated).filter(isBeforeHorizon).isPresent());
        Optional<RememberedRows.Row> forgotten = unplaced.filter(any -> isLeftOut);
        return Optional.of(new RowsOfThisRun.Row(
                isLeftOut ? LEFT_OUT : feeder.feed(dated),
                forgotten.map(RememberedRows.Row::member).orElse(tag),
                position,
                isPositionErased || forgotten.isPresent(),
                fingerprint,
                isNew,
                firstLoaded));
    }
}
