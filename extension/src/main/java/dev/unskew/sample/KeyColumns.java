package dev.unskew.sample;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;

/** A shuffle's keys as the user wrote them, without what Spark wraps around them. */
public final class KeyColumns {
  private static final Set<String> WRAPPERS =
      Set.of("KnownFloatingPointNormalized", "NormalizeNaNAndZero", "CollationKey");

  private KeyColumns() {}

  public static List<Expression> of(List<Expression> keys) {
    List<Expression> columns = new ArrayList<>();
    for (Expression key : keys) {
      Expression plain = unwrap(key);
      int last = columns.size() - 1;
      // A null-safe key is shuffled as coalesce(key, default) and isnull(key).
      if (plain instanceof IsNull test
          && last >= 0
          && columns.get(last) instanceof Coalesce filled
          && filled.children().head().semanticEquals(test.child())) {
        columns.set(last, test.child());
      } else {
        columns.add(plain);
      }
    }
    return columns;
  }

  private static Expression unwrap(Expression key) {
    return WRAPPERS.contains(key.nodeName()) ? unwrap(key.children().head()) : key;
  }
}
