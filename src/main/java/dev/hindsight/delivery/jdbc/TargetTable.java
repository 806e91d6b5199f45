package dev.hindsight.delivery.jdbc;

import dev.hindsight.delivery.rows.Bookmark;
import dev.hindsight.delivery.rows.Extent;
import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.delivery.rows.RelationKind;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.platform.Secrets;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** A target's table, which may not exist yet, in a session that has the sole right to write it. */
public final class TargetTable {

    private static final Duration LOCK_POLL = Duration.ofMillis(50);

    private final TargetSession session;
    private final TargetDialect dialect;

    private final QualifiedName name;
    private final String owner;
    private final BookmarkTable bookmarks;

    private TargetTable(TargetSession session, QualifiedName name, String owner) {
        this.session = session;
        this.owner = owner;
        dialect = session.dialect();
        this.name = name;
        bookmarks = new BookmarkTable(session, name);
    }

    /**
     * Leaves the session's transaction open, with the sole right to write the table and the others. All runs take their
     * locks in one order, and before they touch any table, so that no two wait for each other.
     *
     * @param dryRun whether the session will never commit, and so must not make the schema's table of bookmarks
     */
    public static TargetTable lock(
            TargetSession session,
            QualifiedName name,
            String identity,
            List<QualifiedName> others,
            boolean dryRun,
            Duration patience) {
        var table = new TargetTable(
                session, name, "hindsight_" + DigestUtils.sha256Hex(identity).substring(0, 24));
        session.execute(table.dialect.enter(table.name.schema()));
        if (!dryRun && !table.bookmarks.exist()) {
            table.createBookmarks(patience);
        }
        Stream.concat(Stream.of(name), others.stream())
                .sorted(Comparator.comparingLong(TargetTable::lockOf))
                .forEach(each -> table.awaitLock(each, patience));
        table.bookmarks.announceWrite();
        return table;
    }

    /**
     * Makes the schema's table of bookmarks in a transaction of its own, so that its other targets need not wait for
     * this run.
     */
    private void createBookmarks(Duration patience) {
        // A schema in which the name is taken gets no table at all.
        find();
        QualifiedName shared = name.beside(BookmarkTable.NAME);
        awaitLock(shared, patience);
        if (!bookmarks.exist()) {
            bookmarks.create();
        }
        session.commit();
        session.begin();
        dialect.unlock(session, lockOf(shared));
    }

    private void awaitLock(QualifiedName table, Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!dialect.tryLock(session, lockOf(table))) {
            if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
                throw ErrorCode.IN_PROGRESS.problem(
                        "Another run is still writing table " + table + ". Try again when it has ended.");
            }
            LockSupport.parkNanos(LOCK_POLL.toNanos());
        }
    }

    /** The number of a table's lock. It ignores letter case, since some databases take two spellings for one table. */
    private static long lockOf(QualifiedName table) {
        return ByteBuffer.wrap(DigestUtils.sha256(table.toString().toLowerCase(Locale.ROOT)))
                .getLong();
    }

    public QualifiedName name() {
        return name;
    }

    /** A name that belongs to this target alone, and that its indexes start with. */
    public String owner() {
        return owner;
    }

    /** What the last run recorded, whether or not the table still holds that. */
    public Optional<Bookmark> lastRecord() {
        return bookmarks.read();
    }

    /** What the table holds, unless it was dropped, emptied or restored behind its bookmark's back. */
    public Optional<Bookmark> bookmark() {
        return find().flatMap(found ->
                bookmarks.read().filter(bookmark -> bookmark.fingerprint().equals(fingerprint(found))));
    }

    /** Whether the table has the columns. */
    public boolean fits(List<RelationColumn> columns) {
        return fits(columns, column -> Digits.NONE);
    }

    /** Whether the table has the columns, in types that hold the staged decimals. */
    public boolean fits(StagingTable staged) {
        return fits(staged.columns(), staged::digitsOf);
    }

    private boolean fits(List<RelationColumn> columns, Function<RelationColumn, Digits> digits) {
        Optional<FoundTable> found = find();
        return found.isPresent()
                && !Alteration.between(found.get(), typed(columns, digits, found))
                        .needsDdl();
    }

    /** Writes the staged changes. The table must {@linkplain #fits fit} them. */
    public void writeChanges(StagingTable staged, RelationKind relation) {
        write(staged, relation, Extent.CHANGES);
    }

    /**
     * Makes or alters the table, so that it can take the staged rows.
     *
     * @param usesOtherTables whether the rest of the transaction does
     */
    public void reshape(StagingTable staged, boolean usesOtherTables) {
        Optional<Bookmark> last = bookmarks.read();
        Optional<FoundTable> found = find().map(table ->
                table.relabelled(last.map(Bookmark::columnNames).orElse(Map.of())));
        List<TargetColumn> columns = typed(staged.columns(), staged::digitsOf, found);

        if (found.isPresent() && last.isPresent()) {
            refuseToTakeOver(found.get(), columns);
        }
        // Where DDL commits, a kill after it must not leave a bookmark that passes for true.
        last.map(Bookmark::voided).ifPresent(bookmarks::write);
        if (found.isEmpty()) {
            // The name of an index is unique in its schema, where a table that was renamed may still have the last one.
            session.execute(dialect.create(
                    name, columns, owner + "_" + Secrets.generate().substring(0, 8)));
        } else {
            Alteration alteration = Alteration.between(found.get(), columns);
            if (!alteration.emptied().isEmpty()) {
                session.execute(List.of(new StagedWrites(dialect, name, columns)
                        .empty(alteration.emptied().stream()
                                .map(FoundTable.FoundColumn::name)
                                .toList())));
            }
            if (alteration.needsDdl()) {
                session.execute(
                        dialect.alter(name, alteration, columns, found.get().mark(), usesOtherTables));
            }
        }
    }

    /** Makes the table equal to the staged rows. It must have been {@linkplain #reshape reshaped} for them. */
    public void writeWhole(StagingTable staged, RelationKind relation) {
        write(staged, relation, Extent.WHOLE);
    }

    private void write(StagingTable staged, RelationKind relation, Extent extent) {
        session.execute(new StagedWrites(dialect, name, typed(staged.columns(), staged::digitsOf, find()))
                .of(relation, extent));
    }

    /** A column that has no label, and that the last run did not write, is the user's. */
    private void refuseToTakeOver(FoundTable table, List<TargetColumn> columns) {
        for (TargetColumn column : columns) {
            if (table.columnFor(column.column())
                    .filter(found -> !found.isLabelled())
                    .isPresent()) {
                throw ErrorCode.INVALID_DEFINITION.problem(
                        "Table %s has a column %s of your own, and the dimension now has one of that name. Rename or drop yours."
                                .formatted(name, column.name()));
            }
        }
    }

    /** A text that changes when the table is made anew, restored by itself, or emptied. */
    public String fingerprint() {
        return fingerprint(find().orElseThrow());
    }

    private String fingerprint(FoundTable found) {
        String rows = session.text("select case when exists (select 1 from %s) then 'rows' else 'empty' end"
                        .formatted(dialect.quote(name)))
                .orElseThrow();
        return String.join(" ", found.mark(), found.storage(), rows);
    }

    public void commit(Bookmark bookmark) {
        if (!lastRecord().equals(Optional.of(bookmark))) {
            bookmarks.write(bookmark);
        }
        session.commit();
    }

    private List<TargetColumn> typed(
            List<RelationColumn> columns, Function<RelationColumn, Digits> digits, Optional<FoundTable> found) {
        return columns.stream()
                .map(column -> {
                    String present = found.map(table -> table.typeOf(column)).orElse("");
                    return new TargetColumn(column, dialect.type(column, digits.apply(column), present));
                })
                .toList();
    }

    /** Every way to the table leads through here, so that one that is not this target's is never touched. */
    private Optional<FoundTable> find() {
        Optional<FoundTable> found = dialect.find(session, name);
        if (found.isPresent() && !found.get().mark().startsWith(owner)) {
            throw ErrorCode.INVALID_DEFINITION.problem(
                    "Table " + name + " exists, and Hindsight did not make it for this"
                            + " target and relation, so it is left alone. Give the target another table, or rename that one.");
        }
        return found;
    }
}
