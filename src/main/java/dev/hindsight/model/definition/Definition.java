package dev.hindsight.model.definition;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.time.Grain;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a dimension is, with every default filled in.
 *
 * @param key the names of the business key's columns
 * @param feeds at least one, in their default order of precedence
 */
public record Definition(
        List<String> key,
        List<Column> columns,
        List<Reference> references,
        List<Feed> feeds,
        HistoryRules rules,
        InputMapping input,
        Guards guards,
        Presentation presentation) {

    public Grain grain() {
        return rules.grain();
    }

    public ZoneId timeZone() {
        return rules.timeZone();
    }

    public TimeScale timeScale() {
        return new TimeScale(grain(), timeZone());
    }

    /** The horizon that its retention gives at that time, if it has a retention. */
    public Optional<LocalDate> retainsFrom(Instant now) {
        return Optional.ofNullable(rules.retention())
                .map(retention -> retention.horizonOn(LocalDate.ofInstant(now, timeZone())));
    }

    public Optional<Column> column(String name) {
        return columns.stream().filter(column -> column.name().equals(name)).findFirst();
    }

    public Optional<Column> column(int id) {
        return columns.stream().filter(column -> column.id() == id).findFirst();
    }

    public List<Column> keyColumns() {
        return key.stream().map(name -> column(name).orElseThrow()).toList();
    }

    /** The columns outside the key. */
    public List<Column> attributes() {
        return columns.stream().filter(column -> !key.contains(column.name())).toList();
    }

    public ScdType scdTypeOf(Column attribute) {
        return Objects.requireNonNullElse(attribute.scdType(), rules.scdType());
    }

    public List<Column> attributesWhere(Predicate<ScdType> test) {
        return attributes().stream()
                .filter(column -> test.test(scdTypeOf(column)))
                .toList();
    }

    /** Whether a member can have more than one version. With only key columns, it gets one each time it comes back. */
    public boolean versioned() {
        return attributes().isEmpty()
                ? rules.scdType().opensVersions()
                : !attributesWhere(ScdType::opensVersions).isEmpty();
    }

    /** The date from which first versions count. If members have only one version, it must serve facts of any age. */
    public @Nullable LocalDate firstVersionsReachBackTo() {
        return rules.firstVersionFrom() != null || versioned() ? rules.firstVersionFrom() : LocalDate.of(1900, 1, 1);
    }

    /** What a version shows, in the order of its {@link Values}: the columns, previous values, latest values. */
    public List<Cell> cells() {
        return Stream.of(
                        columns.stream().map(column -> new Cell(column, Cell.Aspect.VALUE)),
                        attributesWhere(ScdType::showsPrevious).stream()
                                .map(column -> new Cell(column, Cell.Aspect.PREVIOUS)),
                        attributesWhere(ScdType.TYPE_6::equals).stream()
                                .map(column -> new Cell(column, Cell.Aspect.CURRENT)))
                .flatMap(Function.identity())
                .toList();
    }

    /** Whether the cell is the same in all of a member's versions: a first value, a latest one, or Type 3's previous. */
    public boolean isShared(Cell cell) {
        return !key.contains(cell.column().name())
                && (cell.aspect() == Cell.Aspect.CURRENT
                        || !scdTypeOf(cell.column()).opensVersions());
    }

    /** The cells that several versions can share. There are none if each member has only one. */
    public List<Cell> sharedCells() {
        return versioned() ? cells().stream().filter(this::isShared).toList() : List.of();
    }

    /** Where these columns stand in {@link #columns}, and so in a state's and a version's {@link Values}. */
    public int[] positionsOf(List<Column> some) {
        return some.stream().mapToInt(columns::indexOf).toArray();
    }

    public Definition withColumns(List<Column> others) {
        return new Definition(key, others, references, feeds, rules, input, guards, presentation);
    }

    public Optional<Reference> reference(String name) {
        return references.stream()
                .filter(reference -> reference.name().equals(name))
                .findFirst();
    }

    /** The columns that hold the parent's key. */
    public List<Column> columnsOf(Reference reference) {
        return reference.columns().stream()
                .map(name -> column(name).orElseThrow())
                .toList();
    }

    /** The columns that follow the reference's parent. */
    public List<Column> following(Reference reference) {
        return columns.stream().filter(column -> column.follows(reference)).toList();
    }

    /** All that decides a followed column's values, whatever anything is named. */
    public record Source(@Nullable String dimension, List<Integer> referenceColumnIds, int columnId) {}

    /** What a column follows, if anything. */
    public Optional<Source> sourceOf(Column column) {
        return references.stream()
                .filter(column::follows)
                .findFirst()
                .map(reference -> new Source(
                        reference.dimension(),
                        columnsOf(reference).stream().map(Column::id).toList(),
                        column.sourceId()));
    }

    /** The references that any column follows. */
    public List<Reference> followedReferences() {
        return references.stream()
                .filter(reference -> !following(reference).isEmpty())
                .toList();
    }

    /** Whether a member's values depend on those of other members of the same dimension. */
    public boolean followsItself() {
        return followedReferences().stream().anyMatch(Reference::leadsToItself);
    }

    /** All cells of these columns. */
    public List<Cell> cellsOf(Collection<Column> some) {
        return cells().stream().filter(cell -> some.contains(cell.column())).toList();
    }

    public Optional<Feed> feed(String name) {
        return feeds.stream().filter(feed -> feed.name().equals(name)).findFirst();
    }

    public Optional<Feed> feed(int id) {
        return feeds.stream().filter(feed -> feed.id() == id).findFirst();
    }

    /** The feed that a request's {@code feed} parameter names, or {@code main} if it has none. */
    public Feed requireFeed(@Nullable String name) {
        return feed(Objects.requireNonNullElse(name, Feed.MAIN))
                .orElseThrow(() ->
                        ErrorCode.INVALID_PARAMETER.problem("%s. Send feed= with one of the dimension's feeds: %s."
                                .formatted(
                                        name == null
                                                ? "The request names no feed"
                                                : "There is no feed " + Excerpt.quoted(name),
                                        Excerpt.of(
                                                feeds.stream().map(Feed::name).collect(Collectors.joining(", "))))));
    }

    /** The columns outside the key that the feed may say. */
    public List<Column> attributesOf(Feed feed) {
        return attributes().stream().filter(column -> column.isSaidBy(feed)).toList();
    }

    public InputMapping inputOf(Feed feed) {
        return feed.overrides().over(input);
    }

    /** Whether a field of this name gives the feed's rows their own time. */
    public boolean isTimeOfRows(String field, Feed feed) {
        Map<String, Integer> columnIds = Column.idsByFieldName(columns);
        String own = FieldNames.normalize(field);
        return field.equalsIgnoreCase(FieldNames.EFFECTIVE_AT)
                || Optional.ofNullable(inputOf(feed).effectiveColumn())
                        .map(FieldNames::normalize)
                        .filter(name -> name.equals(own)
                                || (columnIds.containsKey(name)
                                        && Objects.equals(columnIds.get(name), columnIds.get(own))))
                        .isPresent();
    }

    public Guards guardsOf(Feed feed) {
        return feed.overrides().over(guards);
    }

    public String nameOf(SystemColumn column) {
        return presentation.systemColumns().getOrDefault(column.defaultName(), column.defaultName());
    }

    /** This dimension's names for the generated columns that every export of versions has. */
    public List<String> namesOfVersionColumns() {
        return SystemColumn.ofVersions().stream().map(this::nameOf).toList();
    }

    /** A version's end as users see it. */
    public @Nullable Tick shownEnd(Tick end) {
        if (end.isOpen()) {
            return presentation.endOfTime() == null ? null : Tick.of(presentation.endOfTime());
        }
        return presentation.validTo() == Presentation.ValidTo.INCLUSIVE
                ? new Tick(end.micros() - grain().micros())
                : end;
    }
}
