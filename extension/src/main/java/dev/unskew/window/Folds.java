package dev.unskew.window;

import dev.unskew.aggregate.Fold;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;

/** The functions that share a frame, folded side by side. */
final class Folds implements Fold {
  private final Fold[] folds;

  private Folds(Fold[] folds) {
    this.folds = folds;
  }

  static Fold of(List<Call> calls, List<Attribute> input) {
    Fold[] folds = calls.stream().map(call -> call.fold(input)).toArray(Fold[]::new);
    return folds.length == 1 ? folds[0] : new Folds(folds);
  }

  @Override
  public void reset() {
    for (Fold fold : folds) {
      fold.reset();
    }
  }

  @Override
  public void add(InternalRow row) {
    for (Fold fold : folds) {
      fold.add(row);
    }
  }

  @Override
  public void merge(byte[] later) {
    ByteBuffer saved = ByteBuffer.wrap(later);
    for (Fold fold : folds) {
      byte[] state = new byte[saved.getInt()];
      saved.get(state);
      fold.merge(state);
    }
  }

  @Override
  public byte[] save() {
    List<byte[]> states = Arrays.stream(folds).map(Fold::save).toList();
    ByteBuffer saved =
        ByteBuffer.allocate(states.stream().mapToInt(state -> Integer.BYTES + state.length).sum());
    states.forEach(state -> saved.putInt(state.length).put(state));
    return saved.array();
  }

  @Override
  public void write(InternalRow current, InternalRow target) {
    for (Fold fold : folds) {
      fold.write(current, target);
    }
  }

  @Override
  public void check() {
    for (Fold fold : folds) {
      fold.check();
    }
  }
}
