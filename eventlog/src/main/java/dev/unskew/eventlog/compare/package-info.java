/** Matches the queries of two runs, and judges what changed. */
@NullMarked
package dev.unskew.eventlog.compare;

import org.jspecify.annotations.NullMarked;
