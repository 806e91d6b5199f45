package dev.hindsight.definition;

import dev.hindsight.catalog.Dimension;
import java.time.LocalDate;

/** Counts what a horizon would remove. Forgetting is done in a package above this one. */
public interface HorizonPreview {

    record Removed(long members, long versions) {}

    /** Takes a turn of its own. A day that the dimension's horizon has reached removes nothing. */
    Removed count(Dimension dimension, LocalDate horizon);
}
