package dev.hindsight.input;

/** What becomes of the spaces around an unquoted cell. */
enum Spaces {
    DROP,
    /** For giving a file back as it came. */
    KEEP
}
