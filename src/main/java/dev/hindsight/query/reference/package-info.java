/** Lists what references lead to at a time: orphans, and each member's ancestors. */
@NullMarked
package dev.hindsight.query.reference;

import org.jspecify.annotations.NullMarked;
