/** What the benchmarks share. Each package beneath is one that {@code bench/run} can start. */
@NullMarked
package dev.unskew.bench;

import org.jspecify.annotations.NullMarked;
