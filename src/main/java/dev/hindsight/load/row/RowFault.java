package dev.hindsight.load.row;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.RowError;

/** One reason why a row cannot be loaded. */
public record RowFault(ErrorCode code, RowError error) {}
