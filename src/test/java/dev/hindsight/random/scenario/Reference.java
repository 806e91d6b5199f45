package dev.hindsight.random.scenario;

import java.util.Locale;

/** A reference to one of a star's dimensions. A definition has it for as long as it has the column for the parent's id. */
public enum Reference {
    TOP(Star.TOP, Field.TOP_REGION, Field.TOP_ID),
    MIDDLE(Star.MIDDLE, Field.MIDDLE_REGION, Field.MIDDLE_ID);

    private final int dimension;
    private final Field region;
    private final Field id;

    Reference(int dimension, Field region, Field id) {
        this.dimension = dimension;
        this.region = region;
        this.id = id;
    }

    public int dimension() {
        return dimension;
    }

    public Field region() {
        return region;
    }

    public Field id() {
        return id;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
