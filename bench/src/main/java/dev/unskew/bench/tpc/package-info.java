/** Queries derived from TPC-DS and TPC-H, as jobs with little skew that Unskew must not slow. */
@NullMarked
package dev.unskew.bench.tpc;

import org.jspecify.annotations.NullMarked;
