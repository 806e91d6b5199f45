/** What is kept, and how: the catalog as JPA entities, and each dimension's own tables by COPY and SQL. */
@NullMarked
package dev.hindsight.store;

import org.jspecify.annotations.NullMarked;
