package dev.hindsight.delivery.jdbc;

import dev.hindsight.catalog.StoredJson;
import dev.hindsight.delivery.rows.Bookmark;
import java.util.List;
import java.util.Optional;

/** One table's row in {@value #NAME}, which all the targets in a schema share. */
final class BookmarkTable {

    static final String NAME = "hindsight_targets";

    private final TargetSession session;
    private final QualifiedName target;
    private final String table;
    private boolean known;

    BookmarkTable(TargetSession session, QualifiedName target) {
        this.session = session;
        this.target = target;
        table = session.dialect().quote(target.beside(NAME));
    }

    boolean exist() {
        known = known || session.dialect().find(session, target.beside(NAME)).isPresent();
        return known;
    }

    void create() {
        session.execute(List.of(session.dialect().createBookmarks(target.beside(NAME))));
    }

    /**
     * Opens the table for writing, and changes nothing. In MariaDB, a run that had only read it could not write it while
     * another waits to lock it, which is a deadlock.
     */
    void announceWrite() {
        if (exist()) {
            session.update("delete from " + table + " where 1 = 0");
        }
    }

    Optional<Bookmark> read() {
        if (!exist()) {
            return Optional.empty();
        }
        return session.text("select state from " + table + " where table_name = ?", target.name())
                .map(state -> StoredJson.read(state, Bookmark.class));
    }

    void write(Bookmark bookmark) {
        session.update("delete from " + table + " where table_name = ?", target.name());
        session.update(
                "insert into " + table + " (table_name, revision, state) values (?, ?, ?)",
                target.name(),
                bookmark.revision(),
                StoredJson.write(bookmark));
    }
}
