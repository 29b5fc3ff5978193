/** The operators that a lane adds to Spark's own. */
@NullMarked
package dev.unskew.exec;

import org.jspecify.annotations.NullMarked;
