/** Where a stage is skewed, whether a lane pays, and what the operators above it need. */
@NullMarked
package dev.unskew.plan;

import org.jspecify.annotations.NullMarked;
