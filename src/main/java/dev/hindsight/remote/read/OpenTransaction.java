package dev.hindsight.remote.read;

/**
 * A transaction of another session, which may yet commit rows.
 *
 * @param isPrepared whether it waits for a two-phase commit. It had another id before it was prepared.
 */
public record OpenTransaction(String id, boolean isPrepared) {}
