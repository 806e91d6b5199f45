package dev.hindsight.delivery;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.delivery.jdbc.JdbcDestinations;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Declares and finds targets. */
@Service
record TargetCatalog(
        Targets targets, Dimensions dimensions, JdbcDestinations destinations, TransactionTemplate transactions) {

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,62}");

    /** Makes every check that declaring does. None of them concerns the dimension. */
    void check(String name, TargetDefinition definition) {
        if (!NAME.matcher(name).matches()) {
            throw ErrorCode.INVALID_DEFINITION.problem("The target's id is " + Excerpt.quoted(name)
                    + ", and must be up to 63 letters, digits, _ and -, starting with a letter or a digit.");
        }
        destinations.check(definition.connection(), definition.table());
    }

    /** Declares or replaces the target, and says whether it is new. */
    boolean define(Dimension dimension, String name, TargetDefinition definition) {
        check(name, definition);
        return dimensions.unlessDropped(
                dimension, () -> transactions.execute(status -> store(dimension.id(), name, definition)));
    }

    private boolean store(long dimension, String name, TargetDefinition definition) {
        targets.lockName(dimension, name);
        Optional<Target> before = targets.find(dimension, name).map(DeclaredTarget::target);
        if (before.map(Target::definition).filter(definition::equals).isEmpty()) {
            before.ifPresent(replaced -> targets.remove(replaced.id()));
            targets.insert(
                    dimension,
                    name,
                    definition.connection(),
                    definition.table(),
                    definition.relation().name());
        }
        return before.isEmpty();
    }

    DeclaredTarget require(Dimension dimension, String name) {
        return Optional.of(name)
                .filter(NAME.asMatchPredicate())
                .flatMap(valid -> targets.find(dimension.id(), valid))
                .orElseThrow(() -> ErrorCode.NOT_FOUND.problem("Dimension " + dimension.name() + " has no target "
                        + Excerpt.quoted(name) + ". Declare it with PUT first."));
    }
}
