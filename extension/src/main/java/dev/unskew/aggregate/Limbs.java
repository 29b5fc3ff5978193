package dev.unskew.aggregate;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.apache.spark.sql.catalyst.util.MathUtils;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** The arithmetic of a {@link WideSum}, called by generated code. */
public final class Limbs {
  static final DecimalType DECIMAL_SUM = new DecimalType(38, 0);

  /** A decimal's limbs have about 19 digits each, which leaves 19 more for their sums. */
  private static final int DECIMAL_LOW_BITS = 63;

  private Limbs() {}

  public static Decimal high(Decimal value, int scale) {
    return whole(unscaled(value, scale).shiftRight(DECIMAL_LOW_BITS));
  }

  public static Decimal low(Decimal value, int scale) {
    return whole(BigInteger.valueOf(unscaled(value, scale).longValue() & Long.MAX_VALUE));
  }

  /**
   * The total of decimal limbs. One too large is null, as in an aggregate's buffer, or is kept for
   * the function to check, as in a window's.
   */
  public static @Nullable Decimal joinDecimal(
      Decimal high, Decimal low, int scale, boolean keepOversize) {
    BigDecimal total =
        new BigDecimal(unscaled(high, 0).shiftLeft(DECIMAL_LOW_BITS).add(unscaled(low, 0)), scale);
    return keepOversize || total.precision() <= DECIMAL_SUM.precision()
        ? Decimal.apply(total)
        : null;
  }

  /** The total of 32-bit limbs, or Spark's overflow error. */
  public static long joinLong(long high, long low) {
    return MathUtils.multiplyExact(high + (low >> 32), 1L << 32) + (low & 0xFFFFFFFFL);
  }

  private static BigInteger unscaled(Decimal value, int scale) {
    return value.toJavaBigDecimal().setScale(scale, RoundingMode.HALF_UP).unscaledValue();
  }

  private static Decimal whole(BigInteger value) {
    return Decimal.apply(new BigDecimal(value), DECIMAL_SUM.precision(), 0);
  }
}
