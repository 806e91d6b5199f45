package dev.hindsight.random;

/** A member's column that later loads may not fill. */
record ErasedValue(int member, Field field) {}
