package dev.hindsight.delivery;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.StoredJson;
import dev.hindsight.delivery.facts.FactListing;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.platform.StrictJson;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Declares and finds targets. */
@Service
record TargetCatalog(
        Targets targets, Dimensions dimensions, Destinations destinations, TransactionTemplate transactions) {

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,62}");

    /** Makes every check that declaring does, but for those against the dimension's definition. Gives the target with its defaults. */
    TargetDefinition check(String dimension, String name, TargetDefinition given) {
        if (!NAME.matcher(name).matches()) {
            throw ErrorCode.INVALID_DEFINITION.problem("The target's id is " + Excerpt.quoted(name)
                    + ", and must be up to 63 letters, digits, _ and -, starting with a letter or a digit.");
        }
        given.check();
        TargetDefinition definition = destinations.complete(given);
        targets.findEvery().stream()
                .filter(other -> !other.dimension().equals(dimension)
                        || !other.target().name().equals(name))
                .forEach(other -> refuseClash(definition, other));
        return definition;
    }

    /** Two targets that wrote one column would undo each other's keys at every run. */
    private static void refuseClash(TargetDefinition definition, DeclaredTarget other) {
        TargetDefinition theirs = other.target().stored().declared();
        for (FactListing listing : definition.listings()) {
            if (theirs.connection().equals(definition.connection())
                    && theirs.listings().stream().anyMatch(listing::writesTheSameAs)) {
                throw StrictJson.fault(
                        "facts",
                        "lists the column %s of table %s, which target %s of %s keeps already. Remove it there first or, if these are two tables, give each its schema"
                                .formatted(
                                        Excerpt.quoted(listing.keyColumn()),
                                        Excerpt.quoted(listing.table()),
                                        other.target().name(),
                                        other.dimension()));
            }
        }
    }

    /** Declares or replaces the target, and says whether it is new. */
    boolean define(Dimension dimension, String name, TargetDefinition given) {
        TargetDefinition definition = check(dimension.name(), name, given);
        definition.checkAgainst(dimension.definition());
        return dimensions.unlessDropped(
                dimension, () -> transactions.execute(status -> store(dimension, name, definition)));
    }

    private boolean store(Dimension dimension, String name, TargetDefinition definition) {
        targets.lockName(dimension.id(), name);
        Optional<Target> before = targets.find(dimension.id(), name).map(DeclaredTarget::target);
        if (before.map(target -> target.stored().under(dimension.definition()))
                .filter(definition::equals)
                .isEmpty()) {
            before.ifPresent(replaced -> targets.remove(replaced.id()));
            targets.insert(dimension.id(), name, StoredJson.write(StoredTarget.of(definition, dimension.definition())));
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
