/** What each shuffle holds, from a bounded sample taken as it is written. */
@NullMarked
package dev.unskew.sample;

import org.jspecify.annotations.NullMarked;
