package dev.hindsight.maintenance.erase;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Turn;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Finds the targets whose tables are from before an erasure. One that was never written counts, since its table may be older than it. */
@Component
record PendingTargets(JdbcClient jdbc) {

    /**
     * Names the dimension's own by their ids, and then each follower's as {@code dimension/id}.
     *
     * @param changed the dimensions that this erasure changes, or would. The others' targets count if an earlier one has yet to reach them.
     */
    List<String> of(Turn turn, Set<String> changed) {
        String erasedIn = turn.dimension().name();
        return Stream.concat(Stream.of(turn), turn.descendants().stream())
                .map(Turn::dimension)
                .flatMap(dimension -> behind(dimension, changed.contains(dimension.name()), erasedIn).stream()
                        .map(target -> dimension.name().equals(erasedIn) ? target : dimension.name() + "/" + target))
                .toList();
    }

    private List<String> behind(Dimension dimension, boolean isChanged, String erasedIn) {
        return jdbc.sql("""
                select name from hindsight.target
                where dimension_id = :dimension and (:isChanged or exists (
                    select from hindsight.revision made
                    where made.dimension_id = :dimension and number > coalesce(target.revision, -1)
                      and cause = 'ERASE' and coalesce(followed, :own) = :erasedIn))
                order by name
                """)
                .param("dimension", dimension.id())
                .param("isChanged", isChanged)
                .param("own", dimension.name())
                .param("erasedIn", erasedIn)
                .query((row, number) -> row.getString(1))
                .list();
    }
}
