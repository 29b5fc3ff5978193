package dev.unskew.exec;

import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/** Rows, one at a time. Each may be overwritten by the next. */
@FunctionalInterface
public interface RowSource {
  /** The next row, or null from the end on. */
  @Nullable InternalRow next();

  static RowSource of(Iterator<? extends InternalRow> rows) {
    return () -> rows.hasNext() ? rows.next() : null;
  }

  static RowSource of(Iterable<? extends InternalRow> rows) {
    java.util.Iterator<? extends InternalRow> each = rows.iterator();
    return () -> each.hasNext() ? each.next() : null;
  }

  /** The rows of each part in turn. A part is opened when the one before has ended. */
  static <T> RowSource concat(Iterable<T> parts, Function<T, RowSource> open) {
    java.util.Iterator<T> each = parts.iterator();
    return flatten(() -> each.hasNext() ? open.apply(each.next()) : null);
  }

  /** Replaces each row by any number of rows. */
  default RowSource flatMap(Function<InternalRow, RowSource> replacement) {
    return flatten(() -> {
      InternalRow row = next();
      return row == null ? null : replacement.apply(row);
    });
  }

  /** Replaces each row, or drops it where the replacement is null. */
  default RowSource map(Function<InternalRow, @Nullable InternalRow> replacement) {
    return () -> {
      for (InternalRow row = next(); row != null; row = next()) {
        InternalRow result = replacement.apply(row);
        if (result != null) {
          return result;
        }
      }
      return null;
    };
  }

  default Iterator<InternalRow> toScala() {
    return toScala(row -> row);
  }

  /** An iterator over what each row becomes. */
  default <T> Iterator<T> toScala(Function<InternalRow, T> element) {
    return new AbstractIterator<T>() {
      private @Nullable InternalRow pending;

      @Override
      public boolean hasNext() {
        if (pending == null) {
          pending = RowSource.this.next();
        }
        return pending != null;
      }

      @Override
      public T next() {
        InternalRow row = hasNext() ? pending : null;
        if (row == null) {
          throw new NoSuchElementException();
        }
        pending = null;
        return element.apply(row);
      }
    };
  }

  /** The rows of each source that {@code parts} gives, until it gives null. */
  static RowSource flatten(Supplier<@Nullable RowSource> parts) {
    return new RowSource() {
      private @Nullable RowSource part = () -> null;

      @Override
      public @Nullable InternalRow next() {
        for (; part != null; part = parts.get()) {
          InternalRow row = part.next();
          if (row != null) {
            return row;
          }
        }
        return null;
      }
    };
  }
}
