/** What any service needs around its job: the embedded database, errors, security and limits. */
@NullMarked
package dev.hindsight.platform;

import org.jspecify.annotations.NullMarked;
