package dev.hindsight.input.cell;

/** What becomes of the spaces around an unquoted cell. */
public enum Spaces {
    DROP,
    /** For giving a file back as it came. A cell that was in quotes is then a {@link QuotedCell}. */
    KEEP
}
