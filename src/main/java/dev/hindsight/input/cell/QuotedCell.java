package dev.hindsight.input.cell;

/** Text that must be in quotes to come back as it was. Only a reading with {@link Spaces#KEEP} gives it. */
public record QuotedCell(String text) {

    @Override
    public String toString() {
        return text;
    }
}
