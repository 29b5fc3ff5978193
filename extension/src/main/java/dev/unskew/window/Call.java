package dev.unskew.window;

import dev.unskew.aggregate.AggregateFold;
import dev.unskew.aggregate.Fold;
import dev.unskew.aggregate.Merging;
import dev.unskew.aggregate.WideSum;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.jspecify.annotations.Nullable;

/** A function of a frame's rows. */
sealed interface Call extends Serializable {
  /** The result's place among the window's functions. */
  int field();

  Fold fold(List<Attribute> input);

  default boolean ignoresOrder() {
    return false;
  }

  default boolean checksEachRow() {
    return false;
  }

  record Aggregate(int field, AggregateFunction function, @Nullable Expression filter)
      implements Call {
    @Override
    public Fold fold(List<Attribute> input) {
      return AggregateFold.of(function, filter, input, field);
    }

    @Override
    public boolean ignoresOrder() {
      return Merging.ignoresOrder(function);
    }

    @Override
    public boolean checksEachRow() {
      return function instanceof WideSum wide && wide.checksEachRow();
    }
  }

  /** The frame's nth value, or {@code fallback} where it has fewer. */
  record Nth(
      int field, Expression value, int n, boolean fromEnd, boolean ignoreNulls, Expression fallback)
      implements Call {
    @Override
    public Fold fold(List<Attribute> input) {
      return new NthFold(this, input, field);
    }
  }
}
