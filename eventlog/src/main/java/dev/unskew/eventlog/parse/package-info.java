/** Turns a log's lines into the few events that a diagnosis needs. */
@NullMarked
package dev.unskew.eventlog.parse;

import org.jspecify.annotations.NullMarked;
