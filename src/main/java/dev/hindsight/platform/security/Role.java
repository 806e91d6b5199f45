package dev.hindsight.platform.security;

/** What a key allows. Each role may do all that those before it may. */
public enum Role {
    /** Reads and looks up. */
    READER,
    /** Also loads, reverts, infers members and runs a source. */
    LOADER,
    /** Does everything. */
    ADMIN;

    boolean includes(Role other) {
        return compareTo(other) >= 0;
    }
}
