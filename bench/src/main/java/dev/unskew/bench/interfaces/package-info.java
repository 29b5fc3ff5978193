/** Times Unskew as users call it, other than from SQL: DataFrames, PySpark and the commands. */
@NullMarked
package dev.unskew.bench.interfaces;

import org.jspecify.annotations.NullMarked;
