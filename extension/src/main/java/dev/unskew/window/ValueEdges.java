package dev.unskew.window;

import static dev.unskew.spark.Exprs.literal;

import dev.unskew.core.Declined;
import dev.unskew.core.Reason;
import dev.unskew.spark.Exprs;
import java.time.ZoneId;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.DecimalAddNoOverflowCheck;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.PreciseTimestampConversion;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.jspecify.annotations.Nullable;

/**
 * The edges of {@code RANGE n PRECEDING} and {@code FOLLOWING}.
 *
 * <p>Spark only ever moves an edge forward. Where a later row's edge can lie before an earlier
 * one's, a frame thus depends on every row before it, and ranges cannot reproduce it.
 */
final class ValueEdges {
  private static final long DAY = TimeUnit.DAYS.toMicros(1);

  private ValueEdges() {}

  static Edge.Value of(SortOrder order, Expression offset) {
    return new Edge.Value(order, shift(order.child(), signed(order, offset)));
  }

  /** True of a row whose edge overflows its integer type; null for other types. */
  static @Nullable Expression overflows(SortOrder order, Expression offset) {
    if (!(order.dataType() instanceof IntegralType type)) {
      return null;
    }
    long distance = ((Number) signed(order, offset).eval(null)).longValue();
    long largest = Long.MAX_VALUE >> (Long.SIZE - Byte.SIZE * type.defaultSize());
    Expression value = Exprs.cast(order.child(), DataTypes.LongType);
    return distance > 0
        ? new GreaterThan(value, literal(largest - distance))
        : new LessThan(value, literal(-largest - 1 - distance));
  }

  private static Expression signed(SortOrder order, Expression offset) {
    return order.isAscending() ? offset : new UnaryMinus(offset);
  }

  private static Expression shift(Expression value, Expression offset) {
    DataType type = value.dataType();
    DataType unit = offset.dataType();
    if (type instanceof DecimalType decimal) {
      return new DecimalAddNoOverflowCheck(value, offset, decimal);
    } else if (type instanceof NumericType && type.equals(unit)) {
      return new Add(value, offset);
    } else if (type instanceof DateType && unit instanceof IntegerType) {
      return new DateAdd(value, offset);
    } else if (type instanceof DateType && unit instanceof YearMonthIntervalType) {
      return new DateAddYMInterval(value, offset);
    } else if (type instanceof DateType && unit instanceof DayTimeIntervalType) {
      return new DateAdd(value, literal(Math.toIntExact((Long) offset.eval(null) / DAY)));
    } else if (type instanceof TimestampType || type instanceof TimestampNTZType) {
      Expression micros = new PreciseTimestampConversion(value, type, DataTypes.LongType);
      Expression shifted = new Add(micros, literal(fixedMicros(offset, type)));
      return new PreciseTimestampConversion(shifted, DataTypes.LongType, type);
    }
    throw new Declined(
        Reason.UNSUPPORTED_FUNCTION,
        "A RANGE frame over %s cannot be cut into ranges; order by a number, a date or a timestamp."
            .formatted(type.simpleString()));
  }

  private static long fixedMicros(Expression offset, DataType timestamp) {
    ZoneId zone = DateTimeUtils.getZoneId(SQLConf.get().sessionLocalTimeZone());
    boolean evenDays = timestamp instanceof TimestampNTZType || zone.getRules().isFixedOffset();
    Object interval = offset.eval(null);
    if (interval instanceof Long micros && (evenDays || Math.abs(micros) < DAY)) {
      return micros;
    }
    if (interval instanceof CalendarInterval parts
        && parts.months == 0
        && (evenDays || parts.days == 0)) {
      return parts.days * DAY + parts.microseconds;
    }
    throw new Declined(
        Reason.UNSUPPORTED_FUNCTION,
        "Months, and days in a time zone with daylight saving, vary in length; give the RANGE in"
            + " seconds over unix_seconds() instead.");
  }
}
