package dev.hindsight.model.definition;

import org.jspecify.annotations.Nullable;

/** A part of a definition that keeps its id when its name changes. */
public interface Renamable {

    int id();

    String name();

    @Nullable
    String renamedFrom();
}
