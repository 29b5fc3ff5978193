/** Reads Spark event logs: bytes, then events, then stages and plans, then findings. */
@NullMarked
package dev.unskew.eventlog;

import org.jspecify.annotations.NullMarked;
