/** Spark's internals from Java, and the few places where its versions differ. */
@NullMarked
package dev.unskew.spark;

import org.jspecify.annotations.NullMarked;
