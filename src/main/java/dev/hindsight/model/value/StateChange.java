package dev.hindsight.model.value;

/** What a row does to its member: it lays values over the member's state, or deletes the member. */
public sealed interface StateChange permits Patch, StateChange.Delete {

    StateChange DELETE = Delete.DELETE;

    enum Delete implements StateChange {
        DELETE
    }
}
