/** Physical plans, as far as their text in a log reveals them. */
@NullMarked
package dev.unskew.eventlog.plan;

import org.jspecify.annotations.NullMarked;
