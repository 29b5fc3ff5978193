/** A hot key's window, evaluated over ranges of its order. */
@NullMarked
package dev.unskew.window;

import org.jspecify.annotations.NullMarked;
