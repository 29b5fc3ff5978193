/** The rules: given an operator and a demand for tasks, a plan that gives the same rows. */
@NullMarked
package dev.unskew.lane;

import org.jspecify.annotations.NullMarked;
