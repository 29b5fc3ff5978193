package dev.unskew.spark;

import static dev.unskew.spark.Scala.seq;

import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.execution.ExternalAppendOnlyUnsafeRowArray;
import org.apache.spark.sql.types.DataType;
import scala.Option;

/** The constructors whose parameters differ between Spark's minor versions. */
public final class Versions {
  private static final int ROWS_ON_HEAP = 4096;

  private Versions() {}

  /** Fails with a {@link LinkageError} if this Spark has constructors of yet another shape. */
  static void check() {
    rowArrayConstructor();
    call(Math.class, "abs", Exprs.literal(0).dataType(), List.of(Exprs.literal(0)));
  }

  /** A call of a static Java method, which is null if any argument is. */
  public static Expression call(
      Class<?> owner, String method, DataType result, List<Expression> arguments) {
    Constructor<?> constructor = StaticInvoke.class.getConstructors()[0];
    Object[] longest = {
      owner, result, method, seq(arguments), seq(List.of()), true, true, true, Option.empty()
    };
    return (Expression)
        construct(constructor, Arrays.copyOf(longest, constructor.getParameterCount()));
  }

  /** A list of rows that spills, and that several cursors can read at once. */
  public static ExternalAppendOnlyUnsafeRowArray rowArray() {
    Constructor<?> constructor = rowArrayConstructor();
    Object[] arguments =
        constructor.getParameterCount() == 2
            ? new Object[] {ROWS_ON_HEAP, Integer.MAX_VALUE}
            : new Object[] {ROWS_ON_HEAP, Long.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE};
    return (ExternalAppendOnlyUnsafeRowArray) construct(constructor, arguments);
  }

  private static Constructor<?> rowArrayConstructor() {
    return Arrays.stream(ExternalAppendOnlyUnsafeRowArray.class.getConstructors())
        .filter(each -> each.getParameterCount() == 2 || each.getParameterCount() == 4)
        .findFirst()
        .orElseThrow(() -> new NoSuchMethodError("new ExternalAppendOnlyUnsafeRowArray"));
  }

  private static Object construct(Constructor<?> constructor, Object[] arguments) {
    try {
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      throw new LinkageError("Cannot call " + constructor, e);
    }
  }
}
