package dev.hindsight.load.guard;

import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Refuses change events of another table than the feed's, whose delete would remove the member with the same key. */
@Component
public class WrongTableGuard {

    private final Loads loads;

    WrongTableGuard(Loads loads) {
        this.loads = loads;
    }

    /** Follows the reading of the batch. A request that names its table vouches for it. */
    public void check(LoadInTurn load) {
        Optional<String> table = load.source().table();
        long dimension = load.turn().dimension().id();
        if (table.isEmpty()
                || load.source().namesItsTable()
                || loads.hasEventsOf(dimension, load.feed().id(), table.get())) {
            return;
        }
        loads.findAnyTable(dimension, load.feed().id()).ifPresent(earlier -> {
            throw ErrorCode.WRONG_TABLE.problem(
                    "These events are of table %s, and the feed's earlier ones of %s. Send them to their own dimension. If the table was only renamed, name it with table=."
                            .formatted(Excerpt.quoted(table.get()), Excerpt.quoted(earlier)));
        });
    }
}
