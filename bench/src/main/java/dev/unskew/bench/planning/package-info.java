/** Times the driver's planning of a terabyte stage, on simulated shuffle statistics. */
@NullMarked
package dev.unskew.bench.planning;

import org.jspecify.annotations.NullMarked;
