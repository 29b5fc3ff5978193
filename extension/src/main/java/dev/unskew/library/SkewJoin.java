package dev.unskew.library;

import dev.unskew.core.keys.JoinAdvice;
import dev.unskew.core.keys.JoinForecast;
import dev.unskew.core.keys.JoinType;
import dev.unskew.core.keys.KeyCount;
import dev.unskew.core.keys.KeyProfile;
import dev.unskew.core.keys.Side;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * A join on equal keys. Each fix returns the rows and columns of the plain join, for every join
 * type, or throws an {@link IllegalArgumentException} that says why it cannot.
 *
 * <p>A fix may read a side more than once, so checkpoint a side whose rows vary between reads.
 */
public final class SkewJoin {
  /** Salting every key repeats the whole other side this many times, at most, unless told. */
  private static final int MAX_COPIES_OF_ALL = 16;

  private final Dataset<Row> left;
  private final Dataset<Row> right;
  private List<String> leftKey = List.of();
  private List<String> rightKey = List.of();
  private boolean using;
  private JoinType type = JoinType.INNER;
  private @Nullable Side hotSide;
  private @Nullable List<List<@Nullable Object>> hotKeys;
  private @Nullable Integer salts;
  private List<String> saltColumns = List.of();

  SkewJoin(Dataset<Row> left, Dataset<Row> right) {
    this.left = left;
    this.right = right;
  }

  /** Joins on columns that both sides have, and keeps one copy of them, as {@code USING} does. */
  public SkewJoin on(String... columns) {
    return withKey(List.of(columns), List.of(columns), true);
  }

  /** Joins on two columns or SQL expressions, and keeps all columns. Call it for each pair. */
  public SkewJoin matching(String leftExpression, String rightExpression) {
    return withKey(List.of(leftExpression), List.of(rightExpression), false);
  }

  /** One of inner (the default), left, right, full, semi and anti, by any of Spark's names. */
  public SkewJoin type(String name) {
    return with(copy -> copy.type = JoinType.named(name));
  }

  /** The side that has the hot keys: left, or right. The default is left but for a right join. */
  public SkewJoin hotSide(String side) {
    if (!side.equals("left") && !side.equals("right")) {
      throw new IllegalArgumentException("the hot side is left or right, not " + side);
    }
    return with(copy -> copy.hotSide = side.equals("left") ? Side.LEFT : Side.RIGHT);
  }

  /**
   * Names the hot keys, which saves a pass to find them. A key of several columns is a {@link
   * List}. NULL always counts as hot, and need not be named.
   */
  public SkewJoin hotKeys(@Nullable Object... values) {
    List<List<@Nullable Object>> keys = new ArrayList<>();
    for (Object value : values) {
      if (value instanceof List<?> parts) {
        keys.add(new ArrayList<>(parts));
      } else if (value != null) {
        keys.add(Collections.singletonList(value));
      }
    }
    return with(copy -> copy.hotKeys = keys);
  }

  /** Cuts each salted key into so many parts. By default, enough to level the largest key. */
  public SkewJoin salts(int count) {
    return with(copy -> copy.salts = Limits.within("salts", count, Limits.MAX_SALTS));
  }

  /** Makes the salt from these columns of the hot side, ideally an id, instead of from all. */
  public SkewJoin saltBy(String... columns) {
    return with(copy -> copy.saltColumns = List.of(columns));
  }

  /** Reads both sides now, once or twice each, and says what the plain join would do. */
  public JoinForecast forecast() {
    return forecast(keys -> keys);
  }

  /** The forecast, with {@link Keys#top} or {@link Keys#partitions} applied to both sides. */
  public JoinForecast forecast(Function<Keys, Keys> settings) {
    JoinInputs inputs = inputs();
    Keys leftKeys = settings.apply(inputs.keys(Side.LEFT)).sample(1).withBytes();
    Keys rightKeys = settings.apply(inputs.keys(Side.RIGHT)).sample(1).withBytes();
    return Forecaster.forecast(leftKeys, rightKeys, type, left.sparkSession().conf());
  }

  /**
   * Joins the hot keys by broadcast and the others as usual, with NULL keys in no shuffle at all.
   * Unless the hot keys are named, it first tries whether the other side is small enough to {@link
   * #broadcast} whole.
   */
  public Dataset<Row> split() {
    JoinInputs inputs = inputs();
    if (hotKeys == null && isSmall(heavySide().of(right, left))) {
      return fixes(inputs).broadcast();
    }
    return fixes(inputs)
        .split(new HotKeys(inputs.types(), hotKeys != null ? hotKeys : found(profile(inputs))));
  }

  /** Spreads the hot keys' rows, and repeats only their matches. */
  public Dataset<Row> salted() {
    JoinInputs inputs = inputs();
    List<List<@Nullable Object>> keys = hotKeys;
    Integer count = salts;
    if (keys == null || count == null) {
      KeyProfile profile = profile(inputs);
      keys = keys == null ? found(profile) : keys;
      count = count == null ? profile.salts() : count;
    }
    JoinFixes fixes = fixes(inputs);
    return fixes.salted(new HotKeys(inputs.types(), keys), saltFrom(fixes), count);
  }

  /** Spreads every key's rows, and repeats the whole other side. For many warm keys. */
  public Dataset<Row> saltedEverywhere() {
    JoinInputs inputs = inputs();
    int count = salts != null ? salts : Math.min(MAX_COPIES_OF_ALL, profile(inputs).salts());
    JoinFixes fixes = fixes(inputs);
    return fixes.saltedEverywhere(saltFrom(fixes), count);
  }

  /** Sends the whole other side to every task, so that the hot side is not shuffled. */
  public Dataset<Row> broadcast() {
    return fixes(inputs()).broadcast();
  }

  private JoinInputs inputs() {
    return new JoinInputs(left, right, leftKey, rightKey, using);
  }

  private JoinFixes fixes(JoinInputs inputs) {
    return new JoinFixes(inputs, type, heavySide());
  }

  private Side heavySide() {
    Side usual = type == JoinType.RIGHT ? Side.RIGHT : Side.LEFT;
    return hotSide == null ? usual : hotSide;
  }

  private KeyProfile profile(JoinInputs inputs) {
    return inputs.keys(heavySide()).top(HotKeys.MAX_KEYS).profile();
  }

  private static List<List<@Nullable Object>> found(KeyProfile profile) {
    return profile.hotKeys().stream().map(KeyCount::value).toList();
  }

  private List<Column> saltFrom(JoinFixes fixes) {
    return saltColumns.isEmpty()
        ? fixes.hashableColumns()
        : saltColumns.stream().map(Columns::named).toList();
  }

  /** Reads no more rows than could fit. */
  private static boolean isSmall(Dataset<Row> table) {
    int tooMany = (int) (JoinAdvice.BROADCAST_BYTES / Columns.fixedBytes(table)) + 1;
    List<Long> sizes =
        table.select(Columns.rowBytes(table)).as(Encoders.LONG()).takeAsList(tooMany);
    return sizes.stream().mapToLong(Long::longValue).sum() <= JoinAdvice.BROADCAST_BYTES;
  }

  private SkewJoin withKey(List<String> leftParts, List<String> rightParts, boolean shared) {
    if (!leftKey.isEmpty() && using != shared) {
      throw new IllegalArgumentException("a join takes on(...) or matching(...), not both");
    }
    return with(copy -> {
      copy.leftKey = Stream.concat(leftKey.stream(), leftParts.stream()).toList();
      copy.rightKey = Stream.concat(rightKey.stream(), rightParts.stream()).toList();
      copy.using = shared;
    });
  }

  private SkewJoin with(Consumer<SkewJoin> change) {
    SkewJoin copy = new SkewJoin(left, right);
    copy.leftKey = leftKey;
    copy.rightKey = rightKey;
    copy.using = using;
    copy.type = type;
    copy.hotSide = hotSide;
    copy.hotKeys = hotKeys;
    copy.salts = salts;
    copy.saltColumns = saltColumns;
    change.accept(copy);
    return copy;
  }
}
