/** The extension's entry points. */
@NullMarked
package dev.unskew;

import org.jspecify.annotations.NullMarked;
