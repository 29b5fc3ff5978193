/** Which stages a few tasks held up, why, and what to do. */
@NullMarked
package dev.unskew.eventlog.diagnosis;

import org.jspecify.annotations.NullMarked;
