package dev.hindsight.random.draw;

/**
 * The chances, in percent, of what makes a scenario's loads irregular.
 *
 * @param nightly that a load is an earlier full load with few changes
 */
record Habits(
        int full,
        int nightly,
        int late,
        int ownTime,
        int odd,
        int flawed,
        int sequenced,
        int historyTables,
        int upheavals) {}
