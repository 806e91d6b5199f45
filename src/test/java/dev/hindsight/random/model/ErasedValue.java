package dev.hindsight.random.model;

import dev.hindsight.random.scenario.Field;

/** A member's column that later loads may not fill. */
record ErasedValue(int member, Field field) {}
