package dev.hindsight.history.origin;

/** Something that may open or delete a member's version. */
sealed interface Change permits FeedChange, ParentChange {}
