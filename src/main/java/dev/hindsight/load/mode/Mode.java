package dev.hindsight.load.mode;

import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.LoadMode;

/** One mode of loading: how its batch is read, what that changes, and which guards it must pass. */
public interface Mode {

    LoadMode name();

    /** Writes nothing. Every refusal of the batch is decided here. */
    PlannedLoad plan(LoadInTurn load);
}
