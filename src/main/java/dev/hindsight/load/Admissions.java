package dev.hindsight.load;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.options.LoadTime;
import dev.hindsight.model.problem.ErrorCode;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Component;

/** Lists a requested load as queued, unless an earlier request with the same idempotency key has made it already. */
@Component
record Admissions(Loads loads, Dimensions dimensions, Clock clock) {

    sealed interface Admission {
        Load load();
    }

    record New(Load load) implements Admission {}

    record Repeat(Load load) implements Admission {}

    /** A load that is not stored yet. */
    Load describe(Dimension dimension, LoadSettings settings, Load.Channel origin, String loadedBy) {
        Instant now = clock.instant();
        Instant effectiveAt = settings.time() instanceof LoadTime.Unstated
                ? null
                : settings.timeAt(now, dimension.definition().timeScale());
        return new Load(
                dimension,
                new Load.Request(settings.feed(), settings.mode(), origin, effectiveAt, settings.label(), loadedBy),
                now);
    }

    /** The request's load, with its idempotency key. It is not stored yet. */
    Load describe(LoadRequest request) {
        Load load = describe(request.dimension(), request.settings(), request.origin(), request.loadedBy());
        request.idempotency().ifPresent(load::claim);
        return load;
    }

    /** The load that an earlier request with the same idempotency key has made. */
    Optional<Load> findHolder(LoadRequest request) {
        return request.idempotency().flatMap(idempotency -> {
            Optional<Load> holder = loads.findHolderOf(request.dimension().id(), idempotency.key());
            if (holder.isPresent() && !holder.get().wasRequestedAs(request.origin(), idempotency)) {
                throw ErrorCode.IDEMPOTENCY_MISMATCH.problem(
                        "Load " + holder.get().id()
                                + " has this Idempotency-Key, with another body or other parameters. Use a new key for a new load.");
            }
            return holder;
        });
    }

    /** A unique index decides between two requests with one key, so it holds across instances too. */
    Admission admit(LoadRequest request) {
        Load load = describe(request);
        Optional<Load> holder = findHolder(request);
        if (holder.isPresent()) {
            return new Repeat(holder.get());
        }
        try {
            return new New(loads.save(load));
        } catch (DataIntegrityViolationException conflict) {
            if (request.idempotency().isEmpty()
                    || !dimensions.existsById(request.dimension().id())) {
                throw Dimensions.dropped();
            }
            return admit(request);
        }
    }
}
