package dev.hindsight.benchmark;

import java.nio.file.Path;
import java.time.LocalDate;

/** A CSV file for one day, counted from 1. */
record Extract(Path file, Mode mode, int day) {

    enum Mode {
        FULL,
        INCREMENTAL
    }

    static LocalDate dateOf(int day) {
        return LocalDate.of(2020, 1, 1).plusDays(day - 1L);
    }

    LocalDate date() {
        return dateOf(day);
    }
}
