package dev.hindsight.delivery.rows;

import static dev.hindsight.delivery.rows.VersionPages.last;

import dev.hindsight.history.fold.Version;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.time.Grain;
import dev.hindsight.model.time.Micros;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.output.FlatColumn;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.revision.RetiredKeysAtRevision;
import dev.hindsight.store.revision.RowBatch;
import dev.hindsight.store.revision.VersionConditions;
import dev.hindsight.store.revision.VersionsAtRevision;
import dev.hindsight.store.version.KeyOwners;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a target should hold at one revision and time. They are read a page at a time, and no pass gives a key
 * twice.
 */
public final class RelationRows {

    /** Where the rows go. */
    public interface Table {
        /** Takes a value for each of the {@link #columns}. A row that does not stay has only its primary key. */
        void add(List<@Nullable Object> values, boolean stays);
    }

    interface Sink {
        /** Takes a key and the version that it shows, which is null for the unknown member. */
        void put(SurrogateKey key, @Nullable VersionRow row);

        void remove(SurrogateKey key);
    }

    private static final int PAGE_ROWS = VersionPages.ROWS;

    private final RelationKind relation;
    private final DimensionAtRevision reading;
    private final VersionsAtRevision versions;
    private final RetiredKeysAtRevision retiredKeys;
    private final VersionPages pages;
    private final LatestRows latest;
    private final List<RelationColumn> columns;
    private final Instant revisionMadeAt;
    private final Instant asOf;
    private final Tick now;
    private Tick nextChange = Tick.OPEN;

    /**
     * The rows of the relation, with only the delivered ones among the dimension's columns.
     *
     * @param asOf the time that decides which versions are current
     */
    public RelationRows(
            RelationKind relation,
            Predicate<Column> delivered,
            DimensionAtRevision reading,
            Instant revisionMadeAt,
            Instant asOf) {
        this.relation = relation;
        this.reading = reading;
        this.revisionMadeAt = revisionMadeAt;
        this.asOf = asOf;
        now = reading.scale().cut(asOf);
        columns = relation == RelationKind.HIERARCHY
                ? new HierarchyRows(reading).columns()
                : RelationColumn.of(relation, reading.definition(), delivered, asOf);
        versions = reading.versions();
        retiredKeys = reading.retiredKeys();
        pages = new VersionPages(versions, new KeyOwners(reading.tables()));
        latest = new LatestRows(reading, pages, now);
    }

    public RelationKind kind() {
        return relation;
    }

    public DimensionAtRevision reading() {
        return reading;
    }

    public Definition definition() {
        return reading.definition();
    }

    public Instant asOf() {
        return asOf;
    }

    public List<RelationColumn> columns() {
        return columns;
    }

    /** The columns' names by their identities. */
    public Map<String, String> columnNames() {
        return columns.stream().collect(Collectors.toMap(RelationColumn::identity, RelationColumn::name));
    }

    /** The columns by which a reader looks rows up: the issued key, or else the business key. */
    public List<RelationColumn> lookupColumns() {
        List<String> names = relation.hasEveryKey()
                ? List.of(columns.get(0).name())
                : definition().key();
        return names.stream()
                .flatMap(name -> columns.stream().filter(column -> column.name().equals(name)))
                .toList();
    }

    /** Whether a table that has this bookmark needs no change. */
    public boolean areHeldAt(Bookmark held) {
        return held.revision() == reading.revision()
                && held.columnNames().equals(columnNames())
                && (held.nextChange() == null || held.nextChange().isAfter(asOf));
    }

    /** The bookmark for a table that has taken {@link #readAll}, or every pass of {@link #changesSince}. */
    public Bookmark bookmark(String tableFingerprint) {
        Instant next = null;
        if (!nextChange.isOpen()) {
            next = reading.scale().grain() == Grain.DAY
                    ? reading.scale().startOf(nextChange.date())
                    : Micros.toInstant(nextChange.micros());
        }
        return new Bookmark(reading.revision(), revisionMadeAt, asOf, next, tableFingerprint, columnNames(), null);
    }

    public void readAll(Table table) {
        switch (relation) {
            case HIERARCHY -> new HierarchyRows(reading).readAll(table);
            case LATEST -> latest.readAll(this::readOwnVersions, into(table));
            case HISTORY, CURRENT, KEYS -> readOwnVersions(into(table));
        }
    }

    private Sink into(Table table) {
        return new VersionSink(columns, FlatColumn.at(definition(), asOf), table);
    }

    private void readOwnVersions(Sink sink) {
        pages.forAll(
                SqlFragment.ALWAYS,
                page -> page.stream().filter(this::admit).forEach(row -> sink.put(row.surrogateKey(), row)));
        if (relation.hasEveryKey()) {
            sink.put(SurrogateKey.UNKNOWN, null);
            List<RetiredKeysAtRevision.Resolution> page = retiredKeys.from(Long.MIN_VALUE, PAGE_ROWS);
            while (!page.isEmpty()) {
                pages.putResolved(page, sink);
                long last = page.get(page.size() - 1).key().value();
                page = last == Long.MAX_VALUE ? List.of() : retiredKeys.from(last + 1, PAGE_ROWS);
            }
        }
    }

    /**
     * The passes that bring a table from its bookmark up to date: one for later revisions, and one for the versions that
     * the clock has started or ended. No revision in between may have redefined or rebuilt the dimension,
     * and for a hierarchy there must be none.
     */
    public List<Consumer<Table>> changesSince(Bookmark from) {
        List<Consumer<Table>> passes = new ArrayList<>();
        if (from.revision() < reading.revision()) {
            passes.add(
                    inRelation((sink, retired) -> readChangesSince(from.revision(), sink, retired), from.revision()));
        }
        if (from.nextChange() != null && from.nextChange().isAfter(asOf)) {
            nextChange = reading.scale().cut(from.nextChange());
        } else if (from.nextChange() != null) {
            passes.add(inRelation(
                    (sink, retired) -> readClockChangesSince(from.asOf(), sink, retired), reading.revision()));
        }
        return passes;
    }

    /** The pass for this relation, from one over the members' own versions. */
    private Consumer<Table> inRelation(BiConsumer<Sink, ChangedRetiredKeys> search, long mergedSince) {
        Consumer<Sink> ownChanges = sink -> {
            try (var retired = new ChangedRetiredKeys(relation, reading, pages)) {
                search.accept(sink, retired);
                retired.sendTo(sink);
            }
        };
        return relation == RelationKind.LATEST
                ? table -> latest.readChanges(ownChanges, mergedSince, into(table))
                : table -> ownChanges.accept(into(table));
    }

    private void readChangesSince(long since, Sink sink, ChangedRetiredKeys retired) {
        RowBatch batch = versions.changedSince(since, MemberKey.LOWEST, new SurrogateKey(Long.MIN_VALUE), PAGE_ROWS);
        while (true) {
            List<VersionRow> page = batch.rows();
            // A key's old row comes just before its new one, and the next page starts after both.
            if (batch.hasMore() && last(page).writtenRevision() <= since) {
                page = page.subList(0, page.size() - 1);
            }
            Map<SurrogateKey, VersionRow> newest = new LinkedHashMap<>();
            page.forEach(row -> newest.put(row.surrogateKey(), row));
            for (VersionRow row : newest.values()) {
                if (row.writtenRevision() > since) {
                    putOrRemove(row, sink);
                } else {
                    retired.add(row.surrogateKey());
                }
                retired.addThoseOf(row.member());
            }
            if (!batch.hasMore()) {
                break;
            }
            batch = versions.changedSince(since, last(page).member(), last(page).surrogateKey(), PAGE_ROWS);
        }
        retired.addUnseenSince(since);
    }

    private void readClockChangesSince(Instant time, Sink sink, ChangedRetiredKeys retired) {
        Tick then = reading.scale().cut(time);
        SqlFragment undecided = VersionConditions.startingOrEndingAfter(then, reading.scale());

        pages.forAll(undecided, page -> {
            page.forEach(this::noteNextChange);
            List<VersionRow> changed = page.stream()
                    .filter(row -> Stream.of(
                                    row.version().validFrom(), row.version().validTo())
                            .anyMatch(edge -> then.isBefore(edge) && !now.isBefore(edge)))
                    .toList();
            changed.forEach(row -> putOrRemove(row, sink));
            changed.forEach(row -> retired.addThoseOf(row.member()));
        });
    }

    private void putOrRemove(VersionRow row, Sink sink) {
        if (admit(row)) {
            sink.put(row.surrogateKey(), row);
        } else {
            sink.remove(row.surrogateKey());
        }
    }

    /** Says whether the relation has the row now, and notes when that may change. */
    private boolean admit(VersionRow row) {
        noteNextChange(row);
        return relation != RelationKind.CURRENT || row.version().isValidAt(now);
    }

    private void noteNextChange(VersionRow row) {
        Version version = row.version();
        if (now.isBefore(version.validTo())) {
            nextChange = Tick.earlier(
                    nextChange, now.isBefore(version.validFrom()) ? version.validFrom() : version.validTo());
        }
    }
}
