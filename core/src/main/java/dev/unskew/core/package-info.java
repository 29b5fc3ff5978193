/** What skew is, without Spark. */
@NullMarked
package dev.unskew.core;

import org.jspecify.annotations.NullMarked;
