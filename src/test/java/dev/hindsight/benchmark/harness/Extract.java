package dev.hindsight.benchmark.harness;

import java.nio.file.Path;
import java.time.LocalDate;

/** A CSV file for one day, counted from 1. */
public record Extract(Path file, Mode mode, int day) {

    public enum Mode {
        FULL,
        INCREMENTAL
    }

    public static LocalDate dateOf(int day) {
        return LocalDate.of(2020, 1, 1).plusDays(day - 1L);
    }

    public LocalDate date() {
        return dateOf(day);
    }
}
