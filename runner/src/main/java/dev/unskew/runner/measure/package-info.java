/**
 * Measures a run and compares its rows. The benchmark compiles these sources for Spark 3.5 too, so
 * they keep to Java 17 and to what both Spark lines offer.
 */
@NullMarked
package dev.unskew.runner.measure;

import org.jspecify.annotations.NullMarked;
