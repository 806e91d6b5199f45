package dev.hindsight.random;

/** The chances, in percent, of what makes a scenario's loads irregular. */
record Habits(int full, int late, int ownTime, int odd, int flawed, int sequenced, int historyTables, int upheavals) {}
