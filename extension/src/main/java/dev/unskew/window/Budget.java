package dev.unskew.window;

import dev.unskew.spark.Exprs;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataTypes;

/**
 * A condition for ranges to be exact, which only the data can settle: the magnitudes of {@code
 * amount} over a partition's rows must add up to at most {@code limit}. A partition that exceeds it
 * keeps its keys whole.
 */
public record Budget(Expression amount, double limit) implements Serializable {
  static Budget of(Expression amount, double limit) {
    return new Budget(Exprs.cast(amount, DataTypes.DoubleType), limit);
  }
}
