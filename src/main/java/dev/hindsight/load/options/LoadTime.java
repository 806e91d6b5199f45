package dev.hindsight.load.options;

import dev.hindsight.model.time.When;

/** What a request says of its load's time. */
public sealed interface LoadTime {

    /** The request gives no time, so the load holds from its turn. With an {@code effectiveColumn}, each row must then have a time. */
    record Unstated() implements LoadTime {}

    /** The request says that the load holds from its turn. */
    record Now() implements LoadTime {}

    record Given(When when) implements LoadTime {}
}
