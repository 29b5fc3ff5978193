/** Times {@code unskew diagnose} beside Spark's own replay of the same event log. */
@NullMarked
package dev.unskew.bench.replay;

import org.jspecify.annotations.NullMarked;
