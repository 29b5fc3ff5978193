package dev.unskew.window;

import dev.unskew.aggregate.Fold;
import dev.unskew.spark.Exprs;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * The nth value from the start or the end of a frame: {@code nth_value}, {@code lag} and {@code
 * lead}.
 */
final class NthFold implements Fold {
  private final Call.Nth call;
  private final int field;
  private final UnsafeProjection valueOf;
  private final Expression fallback;
  private final ArrayDeque<UnsafeRow> values = new ArrayDeque<>();

  NthFold(Call.Nth call, List<Attribute> input, int field) {
    this.call = call;
    this.field = field;
    this.valueOf = Exprs.unsafeProjection(List.of(call.value()), input);
    this.fallback = Exprs.bind(call.fallback(), input);
  }

  @Override
  public void reset() {
    values.clear();
  }

  @Override
  public void add(InternalRow row) {
    if (call.fromEnd() || values.size() < call.n()) {
      UnsafeRow value = valueOf.apply(row);
      if (!call.ignoreNulls() || !value.isNullAt(0)) {
        keep(value.copy());
      }
    }
  }

  private void keep(UnsafeRow value) {
    values.addLast(value);
    if (values.size() > call.n() && call.fromEnd()) {
      values.removeFirst();
    } else if (values.size() > call.n()) {
      values.removeLast();
    }
  }

  @Override
  public void merge(byte[] later) {
    for (ByteBuffer saved = ByteBuffer.wrap(later); saved.hasRemaining(); ) {
      byte[] bytes = new byte[saved.getInt()];
      saved.get(bytes);
      UnsafeRow value = new UnsafeRow(1);
      value.pointTo(bytes, bytes.length);
      keep(value);
    }
  }

  @Override
  public byte[] save() {
    ByteBuffer saved =
        ByteBuffer.allocate(
            values.stream().mapToInt(v -> Integer.BYTES + v.getSizeInBytes()).sum());
    values.forEach(value -> saved.putInt(value.getSizeInBytes()).put(value.getBytes()));
    return saved.array();
  }

  @Override
  public void write(InternalRow current, InternalRow target) {
    if (values.size() < call.n()) {
      target.update(field, fallback.eval(current));
    } else {
      UnsafeRow nth = call.fromEnd() ? values.getFirst() : values.getLast();
      target.update(field, nth.get(0, call.value().dataType()));
    }
  }
}
