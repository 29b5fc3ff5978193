/**
 * Times skewed queries on stock Spark and with Unskew. It also runs in Spark 3.5's JVM, so it keeps
 * to Java 17.
 */
@NullMarked
package dev.unskew.bench.workloads;

import org.jspecify.annotations.NullMarked;
