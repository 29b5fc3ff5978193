/** Profiles keys and forecasts joins, on files, catalog tables and queries. */
@NullMarked
package dev.unskew.runner.keys;

import org.jspecify.annotations.NullMarked;
