package dev.unskew.core;

import java.util.Locale;

/** Why a stage with a hot partition kept Spark's plan. */
public enum Reason {
  /** The predicted saving does not pay for the lane. */
  TOO_SMALL,
  /** A limit above may stop before it reaches the hot partition. */
  LIMIT,
  /** An expression's value depends on which task a row is in. */
  NONDETERMINISTIC,
  /** The user's code, a writer or a cache was promised whole keys. */
  RELIES_ON_PARTITIONING,
  /** A function follows the row order that a sort or a window left behind. */
  RELIES_ON_ORDER,
  /** An operator that no rule knows needs whole keys. */
  UNSUPPORTED_OPERATOR,
  /** A window function or frame cannot be evaluated in ranges. */
  UNSUPPORTED_FUNCTION,
  /** Merging ranges would round differently from adding row by row. */
  FLOATING_POINT_ORDER,
  /** Merging slices could overflow at a different point from adding row by row. */
  OVERFLOW_ORDER,
  /** The lane reads its input twice, and a lost executor could change it in between. */
  UNREPEATABLE_INPUT,
  /** The lane would call a Python function more than once for a row. */
  REPEATS_PYTHON,
  /** Partial aggregation has already absorbed the hot key. */
  ALREADY_AGGREGATED,
  /** The lane needs a rule that {@code spark.unskew.disabledRules} names. */
  RULE_DISABLED,
  /** A columnar engine or an untested shuffle manager runs the stage. */
  UNSUPPORTED_ENGINE,
  /** The lane's plan would be too large. */
  TOO_COMPLEX,
  /** Planning the lane threw an exception. */
  PLANNING_FAILED;

  /** The name in decisions. */
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
