/** Reads tables from files, and saves results. */
@NullMarked
package dev.unskew.runner.files;

import org.jspecify.annotations.NullMarked;
