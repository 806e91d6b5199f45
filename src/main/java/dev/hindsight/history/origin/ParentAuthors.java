package dev.hindsight.history.origin;

import dev.hindsight.history.follow.Parents;

/** Tells what members' parents show, and which load is behind each change of that. */
public interface ParentAuthors extends Parents {

    Author authorOf(ParentChange change);
}
