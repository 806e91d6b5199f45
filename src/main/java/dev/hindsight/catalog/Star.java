package dev.hindsight.catalog;

import dev.hindsight.platform.Closing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.springframework.transaction.TransactionStatus;

/**
 * The dimensions that one transaction has locked, and their parents. Whoever changes a dimension locks all that refer to it, directly
 * or not. So while a dimension is locked, nobody else can change its parents.
 */
final class Star implements Closing.Resource {

    private final Dimensions dimensions;
    private final TransactionStatus transaction;
    private final BiFunction<Dimension, Star, Turn> begin;
    private final Map<String, Turn> turns = new HashMap<>();
    private final List<Turn> family = new ArrayList<>();

    Star(Dimensions dimensions, TransactionStatus transaction, BiFunction<Dimension, Star, Turn> begin) {
        this.dimensions = dimensions;
        this.transaction = transaction;
        this.begin = begin;
    }

    /**
     * Begins the turns of a dimension and of all that refer to it, and gives the first.
     *
     * @param parentsFirst each after all of its parents
     */
    Turn begin(List<Dimension> parentsFirst) {
        parentsFirst.forEach(dimension -> family.add(turnOf(dimension)));
        return family.get(0);
    }

    /** The dimension whose turn was taken, and then all that refer to it, each after its parents. */
    List<Turn> family() {
        return family;
    }

    Optional<Turn> find(String name) {
        return Optional.ofNullable(turns.get(name))
                .or(() -> dimensions.findByName(name).map(this::turnOf));
    }

    void undoAtEnd() {
        transaction.setRollbackOnly();
    }

    @Override
    public void close() {
        turns.values().forEach(turn -> turn.followedChanges().close());
    }

    private Turn turnOf(Dimension dimension) {
        return turns.computeIfAbsent(dimension.name(), name -> begin.apply(dimension, this));
    }
}
