package dev.hindsight.lookup;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.rows.RowSource;
import dev.hindsight.input.spec.FieldSpec;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.RowFaults;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.time.When;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.BackgroundSteps;
import dev.hindsight.platform.Limits;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.store.facts.Fact;
import dev.hindsight.store.facts.FactJoin;
import dev.hindsight.store.facts.FactTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads each fact's key and time. A blank one makes the fact a miss; one that does not fit its type is refused, as is a forgotten time. */
final class FactReader {

    private static final String AS_OF = "_as_of";

    private static final int CHUNK_FACTS = 10_000;
    private static final long CHUNK_BYTES = 4 << 20;

    private final Dimension dimension;
    private final Instant horizon;
    private final Definition definition;
    private final TimeScale scale;
    private final @Nullable Tick asOf;
    private final RowSpec shape;
    private final String timeField;
    private final int keySize;
    private final KeyCodec keys;
    private final long maxKeyBytes;
    private final boolean isByKey;
    private final List<Fact> chunk = new ArrayList<>();
    private long chunkBytes;
    private final BitSet seen = new BitSet();
    private final RowFaults faults = new RowFaults();
    private long count;

    FactReader(Dimension dimension, LookupOptions options, @Nullable When asOf, Limits limits) {
        if (asOf != null && options.asOfColumn() != null) {
            throw ErrorCode.INVALID_PARAMETER.problem("Give asOf or asOfColumn, not both.");
        }
        this.dimension = dimension;
        this.horizon = dimension.horizon().orElse(Instant.MIN);
        this.definition = dimension.definition();
        this.scale = definition.timeScale();
        if (asOf != null && scale.ofQuery(asOf).isBefore(horizon)) {
            throw ErrorCode.FORGOTTEN.problem("asOf is " + DimensionAtRevision.beforeHorizon(dimension));
        }
        this.asOf = asOf == null ? null : scale.cut(scale.ofQuery(asOf));
        this.timeField = timeField(options);
        this.shape = shape(definition, options);
        this.keys = new KeyCodec(options.matched(definition));
        this.isByKey = options.by() == null;
        this.maxKeyBytes = isByKey ? limits.keySize().toBytes() : Long.MAX_VALUE;
        this.keySize = options.matched(definition).size();
    }

    /** The key's fields, and then the time's. */
    static RowSpec shape(Definition definition, LookupOptions options) {
        Stream<FieldSpec> key = options.keyFields(definition).stream();
        Stream<FieldSpec> time =
                options.asOf() == null ? Stream.of(FieldSpec.time(timeField(options))) : Stream.empty();
        return new RowSpec(
                        Stream.concat(key, time).toList(),
                        List.of(),
                        RowSpec.UnknownFields.IGNORE,
                        definition.timeZone())
                .keepingBlankRows();
    }

    private static String timeField(LookupOptions options) {
        return Objects.requireNonNullElse(options.asOfColumn(), AS_OF);
    }

    /** @param findMembers gives some facts under the keys of the members whose versions they are to get */
    void read(RowSource source, UnaryOperator<List<Fact>> findMembers, FactTable facts) {
        try (var copying = new BackgroundSteps()) {
            Runnable addChunk = () -> {
                findMembers.apply(chunk).forEach(fact -> facts.add(fact, copying));
                chunk.clear();
                chunkBytes = 0;
            };
            source.read(shape, row -> {
                row.errors().forEach(error -> faults.add(ErrorCode.INVALID_VALUE, error));
                MemberKey member = member(row);
                Tick time = time(row);
                if (member != null
                        && member.bytes().length <= maxKeyBytes
                        && (time != null || !definition.versioned())) {
                    chunk.add(new Fact(count, member, time));
                    chunkBytes += member.bytes().length;
                }
                count++;
                if (chunk.size() == CHUNK_FACTS || chunkBytes >= CHUNK_BYTES) {
                    addChunk.run();
                }
            });
            addChunk.run();
            copying.await();
        }
        faults.refuseIfAny();
        if (count > 0 && seen.nextClearBit(0) < keySize) {
            throw ErrorCode.MISSING_COLUMN.problem(
                    "No fact has " + shape.wanted().get(seen.nextClearBit(0)).name()
                            + ", by which its member is found. Name the fields that hold that in keyColumns.");
        }
        if (count > 0 && !hasTimes() && (definition.versioned() || !timeField.equals(AS_OF))) {
            throw ErrorCode.MISSING_TIME.problem(
                    "No fact has " + Excerpt.quoted(timeField) + ". Name the field that holds"
                            + " their times in asOfColumn, or give asOf, such as asOf=now, for all of them.");
        }
        facts.finish();
    }

    long count() {
        return count;
    }

    FactJoin.Timing timing() {
        return hasTimes() ? FactJoin.Timing.AT_EACH_FACTS_TIME : FactJoin.Timing.TIMELESS;
    }

    private boolean hasTimes() {
        return asOf != null || seen.get(keySize);
    }

    private @Nullable MemberKey member(InputRow row) {
        List<@Nullable Object> key = new ArrayList<>(keySize);
        for (int part = 0; part < keySize; part++) {
            key.add(value(row, part));
        }
        return isByKey || key.stream().noneMatch(KeyCodec::isBlank) ? keys.memberOf(key) : null;
    }

    private @Nullable Tick time(InputRow row) {
        if (asOf != null || !(value(row, keySize) instanceof When when)) {
            return asOf;
        }
        Instant time = scale.ofQuery(when);
        if (time.isBefore(horizon)) {
            faults.add(
                    ErrorCode.FORGOTTEN,
                    row.error(timeField, when.toString(), "Is " + DimensionAtRevision.beforeHorizon(dimension)));
        }
        return scale.cut(time);
    }

    private @Nullable Object value(InputRow row, int position) {
        if (row.has(position)) {
            seen.set(position);
        }
        return row.value(position);
    }
}
