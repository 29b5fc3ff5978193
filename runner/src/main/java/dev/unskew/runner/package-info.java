/** The Spark session behind run, demo and keys, and how a run on it is measured. */
@NullMarked
package dev.unskew.runner;

import org.jspecify.annotations.NullMarked;
