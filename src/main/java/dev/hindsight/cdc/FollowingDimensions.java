package dev.hindsight.cdc;

import dev.hindsight.catalog.Dimension;
import java.util.List;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface FollowingDimensions extends Repository<Dimension, Long> {

    /** Finds the dimensions that have one of the names as a {@code table} in their own {@code loadDefaults}, or in a feed's. */
    @Query(
            nativeQuery = true,
            value = "select * from hindsight.dimension where jsonb_exists_any(followed_tables, cast(:names as text[]))"
                    + " order by name")
    List<Dimension> findByTableNames(String[] names);
}
