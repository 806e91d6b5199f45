package dev.hindsight.random.scenario;

import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A dimension's definition. The calendar and the layout stay; a scenario may change the rest. */
public record Definition(Calendar calendar, Layout layout, Settings settings, List<Feed> feeds, List<Column> columns) {

    public enum KeyShape {
        NUMBER,
        COMPOSITE,
        WITH_NULLABLE_PART,
        WITH_LOWER_CASE_PART;

        public boolean hasRegion() {
            return this != NUMBER;
        }

        public @Nullable String regionOf(int member) {
            return member >= 2 ? "a,ü/b" : this == WITH_NULLABLE_PART ? null : "a";
        }

        /** Ids sort differently as numbers and as text, and in a composite key they repeat in each region. */
        public int idOf(int member) {
            return (hasRegion() && member >= 2 ? member - 2 : member) * 7 - 5;
        }
    }

    /** What the rows have in a field that the definition ignores. */
    public enum IgnoredField {
        ABSENT,
        /** The time of the load, so that no row is the same on two nights. */
        TIME_OF_EXPORT,
        /** In CSV, several lines, of which one looks like another member's row. */
        LINES_OF_TEXT
    }

    /** With {@code ownMarkers}, rows give their time, sequence and deletes in fields that the definition names. */
    public record Layout(KeyShape key, boolean ownMarkers, IgnoredField ignored) {}

    public record Settings(
            int scdType,
            String onDelete,
            @Nullable LocalDate firstVersionFrom,
            @Nullable LocalDate endOfTime,
            String validTo,
            Guards guards) {}

    public record Guards(String repeatedSnapshot, int maxDeletePercent, int maxUpdatePercent) {}

    private static final List<Integer> VERSIONED_TYPES = List.of(2, 4, 6);

    public int scdType(Column column) {
        return settings.scdType() == 4
                ? 4
                : Objects.requireNonNullElse(column.tracking().scdType(), settings.scdType());
    }

    /** The columns whose changes open a version. */
    public List<Field> versioned() {
        return columns.stream()
                .filter(column -> VERSIONED_TYPES.contains(scdType(column)))
                .map(Column::field)
                .toList();
    }

    public boolean keepsVersions() {
        return columns.isEmpty()
                ? VERSIONED_TYPES.contains(settings.scdType())
                : !versioned().isEmpty();
    }

    public boolean sameVersionedValues(Values one, Values other) {
        return one.agreesWith(other, versioned());
    }

    @Nullable
    public LocalDate firstVersionFrom() {
        boolean byDefault = settings.firstVersionFrom() == null && !keepsVersions();
        return byDefault ? LocalDate.of(1900, 1, 1) : settings.firstVersionFrom();
    }

    public boolean has(Field field) {
        return columns.stream().anyMatch(column -> column.field() == field);
    }

    public List<Reference> references() {
        return Stream.of(Reference.values())
                .filter(reference -> has(reference.id()))
                .toList();
    }

    /** Those that hold the parent's key, in its order. */
    public List<Column> columnsOf(Reference reference) {
        return Stream.of(reference.region(), reference.id())
                .flatMap(field -> columns.stream().filter(column -> column.field() == field))
                .toList();
    }

    public List<Column> followed() {
        return columns.stream().filter(column -> column.from() != null).toList();
    }

    public List<Column> following(Reference reference) {
        return columns.stream().filter(column -> column.follows(reference)).toList();
    }

    public boolean hasFeed(int id) {
        return feeds.stream().anyMatch(feed -> feed.id() == id);
    }

    /** The first stands in for one that is not declared. */
    public Feed feed(int id) {
        return feeds.stream().filter(feed -> feed.id() == id).findAny().orElse(feeds.get(0));
    }

    /** Those that the column lists and that are declared. */
    public List<Feed> listedFeeds(Column column) {
        return column.feeds().stream().filter(this::hasFeed).map(this::feed).toList();
    }

    /** Those that may say the column, in order of precedence. */
    public List<Feed> feedsOf(Column column) {
        return listedFeeds(column).isEmpty() && column.from() == null ? feeds : listedFeeds(column);
    }

    public List<Column> columnsOf(Feed feed) {
        return columns.stream().filter(column -> feedsOf(column).contains(feed)).toList();
    }

    public Guards guardsOf(Feed feed) {
        return Objects.requireNonNullElse(feed.guards(), settings.guards());
    }

    public Definition with(Settings changed) {
        return new Definition(calendar, layout, changed, feeds, columns);
    }

    public Definition adding(Column column) {
        return has(column.field())
                ? this
                : withColumns(Stream.concat(columns.stream(), Stream.of(column)).toList());
    }

    public Definition dropping(Field field) {
        return withColumns(
                columns.stream().filter(column -> column.field() != field).toList());
    }

    public Definition changing(Field field, UnaryOperator<Column> change) {
        return withColumns(columns.stream()
                .map(column -> column.field() == field ? change.apply(column) : column)
                .toList());
    }

    public Definition addingFeed(Feed feed) {
        return hasFeed(feed.id())
                ? this
                : withFeeds(Stream.concat(feeds.stream(), Stream.of(feed)).toList());
    }

    public Definition removingFeed(int id) {
        return withFeeds(feeds.stream().filter(feed -> feed.id() != id).toList());
    }

    public Definition changingFeed(int id, UnaryOperator<Feed> change) {
        return withFeeds(feeds.stream()
                .map(feed -> feed.equals(feed(id)) ? change.apply(feed) : feed)
                .toList());
    }

    public Definition withFeedFirst(int id) {
        return withFeeds(
                Stream.concat(Stream.of(feed(id)), feeds.stream()).distinct().toList());
    }

    /** A change that would leave no feed to bring members is not made. */
    private Definition withFeeds(List<Feed> changed) {
        return changed.stream().allMatch(Feed::enriches)
                ? this
                : new Definition(calendar, layout, settings, changed, columns);
    }

    private Definition withColumns(List<Column> changed) {
        return new Definition(calendar, layout, settings, feeds, changed);
    }
}
