package dev.hindsight.input.cell;

/** What becomes of the spaces around an unquoted cell. */
public enum Spaces {
    DROP,
    /** The spaces stay, so that a file can be given back as it came. A cell that was in quotes is then a {@link QuotedCell}. */
    KEEP
}
