/** Runs SQL, alone or beside stock Spark. */
@NullMarked
package dev.unskew.runner.query;

import org.jspecify.annotations.NullMarked;
