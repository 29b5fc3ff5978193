/** The commands: parse, call, print. */
@NullMarked
package dev.unskew.cli;

import org.jspecify.annotations.NullMarked;
