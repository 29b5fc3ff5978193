/**
 * Hot keys and the manual fixes for them, on the public DataFrame API. Start at {@link
 * dev.unskew.library.Unskew}.
 */
@NullMarked
package dev.unskew.library;

import org.jspecify.annotations.NullMarked;
