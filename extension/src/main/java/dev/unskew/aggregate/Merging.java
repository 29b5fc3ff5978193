package dev.unskew.aggregate;

import dev.unskew.spark.Scala;
import dev.unskew.spark.Types;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;

/** How far an aggregate function's result survives being computed in parts and merged. */
public enum Merging {
  /** Any parts, in any order. */
  ANY_ORDER,
  /** Consecutive parts, merged in order. The result follows the order of the rows. */
  IN_ORDER,
  /** Rounding or approximation makes the result depend on where the parts were cut. */
  INEXACT;

  // By name, since some are missing from some versions of Spark.
  private static final Set<String> COUNTERS =
      Set.of(
          "Count",
          "BitAndAgg",
          "BitOrAgg",
          "BitXorAgg",
          "HyperLogLogPlusPlus",
          "CountMinSketchAgg",
          "BloomFilterAggregate",
          "BitmapConstructAgg",
          "BitmapOrAgg",
          "Percentile",
          "PercentileDisc",
          "WideSum");
  private static final Set<String> PICKERS =
      Set.of("First", "Last", "MaxBy", "MinBy", "CollectList", "CollectSet", "ListAgg", "Mode");

  public static Merging of(AggregateFunction function) {
    String name = function.nodeName();
    boolean floating = Types.holdsFloatingPoint(function.dataType());
    if (COUNTERS.contains(name)) {
      return ANY_ORDER;
    }
    if (name.equals("Min") || name.equals("Max")) {
      return Types.holdsCollation(function.dataType()) ? IN_ORDER : ANY_ORDER;
    }
    if (name.equals("Sum") || name.equals("Average")) {
      return floating ? INEXACT : ANY_ORDER;
    }
    if (PICKERS.contains(name)) {
      return IN_ORDER;
    }
    // A user's function promises that its merge is right; Spark's others are moments and sketches.
    return isBuiltIn(function) || floating ? INEXACT : IN_ORDER;
  }

  /** Whether people feed this function sorted rows to get a particular answer. */
  public static boolean followsOrder(AggregateFunction function) {
    return of(function) == IN_ORDER
        && Set.of("CollectSet", "Mode", "MaxBy", "MinBy").stream()
            .noneMatch(function.nodeName()::equals);
  }

  /** Whether the very same bytes come out for rows in any order; even min may keep 0.0 or -0.0. */
  public static boolean ignoresOrder(AggregateFunction function) {
    return of(function) == ANY_ORDER
        && Scala.<Expression>list(function.children()).stream()
            .noneMatch(input -> Types.holdsFloatingPoint(input.dataType()));
  }

  private static boolean isBuiltIn(AggregateFunction function) {
    return function.getClass().getName().startsWith("org.apache.spark.sql.catalyst.");
  }
}
