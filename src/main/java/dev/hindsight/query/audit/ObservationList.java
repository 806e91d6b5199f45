package dev.hindsight.query.audit;

import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.JsonValue;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.Values;
import dev.hindsight.output.TableColumn;
import dev.hindsight.output.VersionPresenter;
import dev.hindsight.platform.MemoryBudget;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.list.PagedList;
import dev.hindsight.store.journal.Journal;
import java.lang.ref.SoftReference;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.util.RawValue;

/** What each load said of one member: why its history is what it is. */
final class ObservationList implements PagedList<ObservationJson, ObservationJson> {

    private final DimensionAtRevision reading;
    private final Loads loads;
    private final MemberKey member;
    private final Ledger ledger;
    private final Journal journal;
    private final VersionPresenter presenter;
    private final Ledgers ledgers;
    private final MemoryBudget budget;
    private final long ownWeight;

    /** The statements are kept between slices only while there is room, since an export may wait long for its client. */
    private SoftReference<@Nullable List<MemberStatements.Placed>> cached = new SoftReference<>(null);

    ObservationList(DimensionAtRevision reading, Loads loads, Ledgers ledgers, MemoryBudget budget, MemberKey member) {
        this.ledgers = ledgers;
        this.budget = budget;
        this.reading = reading;
        this.loads = loads;
        this.member = member;
        ledger = ledgers.at(reading.dimension(), reading.revision());
        journal = new Journal(reading.tables(), reading.definition());
        presenter = reading.presenter();
        ownWeight = journal.weightOfOutline(member);
    }

    @Override
    public long ownWeight() {
        return ownWeight;
    }

    @Override
    public Slice<ObservationJson> slice(@Nullable ByteReader position, int limit) {
        try (MemoryBudget.Claim claim = budget.claim()) {
            claim.add(ownWeight);
            return slice(statements(), position, limit);
        }
    }

    private List<MemberStatements.Placed> statements() {
        List<MemberStatements.Placed> statements = cached.get();
        if (statements == null) {
            statements = MemberStatements.of(
                    reading.dimension().isPopulated() ? journal.outline(member) : List.of(),
                    ledger,
                    ledgers.at(reading.dimension(), Long.MAX_VALUE),
                    reading);
            cached = new SoftReference<>(statements);
        }
        if (statements.isEmpty()
                || (statements.stream().allMatch(MemberStatements.Placed::isState) && reading.precedesMember(member))) {
            throw ErrorCode.NOT_FOUND.problem("No load has said anything of this member.");
        }
        return statements;
    }

    private Slice<ObservationJson> slice(
            List<MemberStatements.Placed> statements, @Nullable ByteReader position, int limit) {
        int from = position == null ? 0 : (int) Math.min(position.varint(), statements.size());
        List<MemberStatements.Placed> wanted = statements.subList(from, Math.min(from + limit, statements.size()));
        Map<Long, Load> byArrival = loads.byArrival(
                reading.dimension(),
                wanted.stream()
                        .map(placed -> placed.position().arrival())
                        .distinct()
                        .toList());
        List<ObservationJson> shown = new ArrayList<>();
        for (long room = reading.pageBytes(); room > 0 && shown.size() < wanted.size(); ) {
            MemberStatements.Placed placed = wanted.get(shown.size());
            Statement statement =
                    placed.stored() == null ? placed.withoutValues() : journal.withValues(member, placed.stored());
            Map<String, @Nullable Object> attributes = attributes(statement);
            room -= attributes.values().stream().mapToLong(Values::weightOf).sum();
            attributes.replaceAll((name, value) -> VersionPresenter.value(value));
            shown.add(
                    placed.isState()
                            ? showState(placed, statement, attributes)
                            : show(
                                    placed.position(),
                                    statement,
                                    attributes,
                                    byArrival.get(placed.position().arrival())));
        }
        int to = from + shown.size();
        return new Slice<>(shown, to < statements.size() ? new ByteWriter().varint(to) : null);
    }

    private Map<String, @Nullable Object> attributes(Statement statement) {
        Map<String, @Nullable Object> attributes = new LinkedHashMap<>();
        if (statement instanceof Statement.Changing changing && changing.change() instanceof Patch values) {
            List<Column> columns = reading.definition().columns();
            IntStream.range(0, columns.size())
                    .filter(values::says)
                    .forEach(position -> attributes.put(columns.get(position).name(), values.get(position)));
        }
        return attributes;
    }

    private ObservationJson showState(
            MemberStatements.Placed placed, Statement statement, Map<String, @Nullable Object> attributes) {
        return new ObservationJson(
                null,
                null,
                reading.definition().feed(placed.feedId()).map(Feed::name).orElse(null),
                ledger.isActive(placed.feedId(), placed.position().arrival()),
                placed.position().time(),
                null,
                null,
                null,
                isDelete(statement),
                /* rejected= */ false,
                attributes);
    }

    private static boolean isDelete(Statement statement) {
        return statement instanceof Statement.Unlisted
                || (statement instanceof Statement.Changing changing && !(changing.change() instanceof Patch));
    }

    private ObservationJson show(
            Position position, Statement statement, Map<String, @Nullable Object> attributes, @Nullable Load load) {
        return new ObservationJson(
                load == null ? null : load.id(),
                load == null ? null : load.mode(),
                load == null ? null : load.feedName(reading.definition()),
                load == null || load.ledgerRecord().filter(ledger::isActive).isPresent(),
                position.time(),
                presenter.time(hintOf(statement).map(reading.scale()::cut).orElse(null)),
                statement instanceof Statement.Correction correction
                        ? presenter.time(reading.definition().shownEnd(correction.until()))
                        : null,
                statement instanceof Statement.Timed row ? Objects.toString(row.sequence(), null) : null,
                isDelete(statement),
                statement instanceof Statement.Rejected,
                attributes);
    }

    private static Optional<Instant> hintOf(Statement statement) {
        return Optional.ofNullable(
                statement instanceof Statement.Listed listed
                        ? listed.ownTime()
                        : statement instanceof Statement.CurrentRow row ? row.ownTime() : null);
    }

    @Override
    public ObservationJson json(ObservationJson observation) {
        return observation;
    }

    /** Programs read exports by position, so a new column goes last. */
    @Override
    public List<TableColumn> columns() {
        ColumnType time = reading.scale().validityType();
        return Stream.of(
                        Stream.of(
                                new TableColumn("_load_id", ColumnType.INTEGER),
                                TableColumn.text("_mode"),
                                new TableColumn("_active", ColumnType.BOOLEAN),
                                new TableColumn(FieldNames.EFFECTIVE_AT, ColumnType.TIMESTAMP),
                                new TableColumn("_own_time", time),
                                new TableColumn("_valid_to", time),
                                new TableColumn("_deleted", ColumnType.BOOLEAN)),
                        reading.definition().attributes().stream()
                                .map(column -> new TableColumn(column.name(), column.type())),
                        Stream.of(
                                TableColumn.text("_feed"),
                                TableColumn.text(FieldNames.SEQUENCE),
                                new TableColumn("_rejected", ColumnType.BOOLEAN)))
                .flatMap(Function.identity())
                .toList();
    }

    @Override
    public List<@Nullable Object> row(ObservationJson observation) {
        List<@Nullable Object> row = new ArrayList<>(Arrays.asList(
                observation.loadId(),
                observation.mode() == null ? null : Spelling.of(observation.mode()),
                observation.active(),
                observation.effectiveAt(),
                presenter.parseTime(observation.ownTime()),
                presenter.parseTime(observation.validTo()),
                observation.deleted()));
        reading.definition().attributes().forEach(column -> {
            Object value = observation.attributes().get(column.name());
            row.add(
                    value instanceof RawValue json
                            ? new JsonValue(json.rawValue().toString())
                            : value);
        });
        row.addAll(Arrays.asList(observation.feed(), observation.sequence(), observation.rejected()));
        return row;
    }
}
