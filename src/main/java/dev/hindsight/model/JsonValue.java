package dev.hindsight.model;

/**
 * A JSON value in its canonical spelling: no white space, fields sorted by name, and numbers plain and without
 * trailing zeros. The spelling is stored, so it must never change.
 */
public record JsonValue(String canonical) {

    @Override
    public String toString() {
        return canonical;
    }
}
