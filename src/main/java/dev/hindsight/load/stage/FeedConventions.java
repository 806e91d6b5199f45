package dev.hindsight.load.stage;

import dev.hindsight.catalog.StoredJson;
import dev.hindsight.catalog.loads.LoadDetails;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.input.spec.ConventionMemory;
import dev.hindsight.input.spec.ConventionMemory.Decision;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.model.LoadMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a feed's applied loads decided about decimal marks and the order of dates, and what this one decides. Each load
 * stores only its own decisions, so that they go when it is reverted. The earlier loads are read from the latest back,
 * and only as far as a field's last decision.
 */
final class FeedConventions {

    private static final int FIRST_PAGE = 1;
    private static final int PAGE = 200;

    /** A load that has found no decision and made none says so, which spares the next the same search. */
    private static final Decision UNDECIDED = new Decision("UNDECIDED", false);

    private final Loads loads;
    private final long dimension;
    private final LoadSettings settings;
    private final Map<String, Decision> earlier = new HashMap<>();
    private final Map<String, Decision> own = new HashMap<>();
    private long unreadBelow = Long.MAX_VALUE;

    FeedConventions(Loads loads, long dimension, LoadSettings settings) {
        this.loads = loads;
        this.dimension = dimension;
        this.settings = settings;
    }

    /** Takes a field's {@linkplain LoadFields#identityOf identity}. */
    ConventionMemory of(String field) {
        return new ConventionMemory() {
            @Override
            public Optional<Decision> earlier() {
                while (!earlier.containsKey(field) && unreadBelow > 0) {
                    readPage();
                }
                Decision found = earlier.getOrDefault(field, UNDECIDED);
                if (found.equals(UNDECIDED)) {
                    own.putIfAbsent(field, UNDECIDED);
                    return Optional.empty();
                }
                return Optional.of(found);
            }

            @Override
            public void remember(Decision decision) {
                own.put(field, decision);
            }
        };
    }

    Map<String, Decision> decided() {
        return Map.copyOf(own);
    }

    private void readPage() {
        List<Loads.StoredDetails> page = loads.findWithConventions(
                dimension,
                settings.feed().id(),
                settings.mode() == LoadMode.MERGE,
                unreadBelow,
                unreadBelow == Long.MAX_VALUE ? FIRST_PAGE : PAGE);
        page.forEach(load ->
                StoredJson.read(load.details(), LoadDetails.class).conventions().forEach(earlier::putIfAbsent));
        unreadBelow = page.isEmpty() ? 0 : page.get(page.size() - 1).id();
    }
}
