package dev.hindsight.delivery.destination;

import dev.hindsight.delivery.facts.FactListing;
import dev.hindsight.delivery.facts.FactReport;
import dev.hindsight.delivery.rows.Bookmark;
import dev.hindsight.delivery.rows.RelationRows;
import dev.hindsight.platform.Closing;
import java.util.List;
import java.util.Optional;

/** A target's table, locked for one run. Readers see nothing until {@link #commit}, and closing takes back whatever was not committed. */
public interface Destination extends Closing.Resource {

    /** What the table holds. Empty if it is yet to be filled, or has been dropped, emptied or restored by itself. */
    Optional<Bookmark> bookmark();

    /** What the last run recorded, whether or not the table still holds that. */
    Optional<Bookmark> lastRecord();

    /** Makes the table equal to the relation, whatever it holds now, and checks every fact. */
    Bookmark writeWhole(RelationRows rows, List<FactListing> listings);

    /** Brings the table up to date from its bookmark. Gives nothing if that takes a whole write, in a run of its own. */
    Optional<Bookmark> writeChanges(RelationRows rows, List<FactListing> listings, Bookmark from);

    /** Stores the bookmark together with what was written. */
    void commit(Bookmark bookmark);

    default FactReport factReport() {
        return FactReport.NONE;
    }

    /** The file by which an engine opens the table without a catalog, if there is such a file. */
    default Optional<String> metadataLocation() {
        return Optional.empty();
    }
}
