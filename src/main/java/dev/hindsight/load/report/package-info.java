/** What is told of a load: its progress, its report, its log line and its metrics. */
@NullMarked
package dev.hindsight.load.report;

import org.jspecify.annotations.NullMarked;
