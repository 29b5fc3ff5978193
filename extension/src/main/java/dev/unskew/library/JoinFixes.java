package dev.unskew.library;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.sequence;
import static org.apache.spark.sql.functions.when;

import dev.unskew.core.keys.JoinType;
import dev.unskew.core.keys.Side;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/**
 * Writes a join as other joins. Each fix cuts the heavy side into parts and repeats rows of the
 * light side for them, which is right only while a light row that matches nothing yields nothing.
 * Where it must yield a row, the fix runs without that duty, and an anti join supplies those rows.
 */
final class JoinFixes {
  private static final String HEAVY_SALT = "_unskew_salt";
  private static final String LIGHT_SALT = "_unskew_copy";

  private final JoinInputs inputs;
  private final JoinType type;
  private final Side heavySide;
  private final Dataset<Row> heavy;
  private final Dataset<Row> light;
  private final List<Column> heavyKey;
  private final List<Column> lightKey;

  JoinFixes(JoinInputs inputs, JoinType type, Side heavySide) {
    this.inputs = inputs;
    this.type = type;
    this.heavySide = heavySide;
    heavy = inputs.table(heavySide);
    light = inputs.table(heavySide.other());
    heavyKey = inputs.key(heavySide);
    lightKey = inputs.key(heavySide.other());
  }

  Dataset<Row> broadcast() {
    return fixed(oneWay -> join(heavy, functions.broadcast(light), oneWay));
  }

  /** Rows with a NULL key ride with the hot ones, where they meet no shuffle and no match. */
  Dataset<Row> split(HotKeys hot) {
    Column apart = hot.contain(heavyKey).or(HotKeys.isNull(heavyKey));
    Dataset<Row> hotLight = functions.broadcast(light.where(hot.contain(lightKey)));
    return fixed(oneWay ->
        join(heavy.where(not(apart)), light.where(not(hot.contain(lightKey))), oneWay)
            .union(join(heavy.where(apart), hotLight, oneWay)));
  }

  Dataset<Row> salted(HotKeys hot, List<Column> saltFrom, int salts) {
    return salted(hot::contain, saltFrom, salts);
  }

  Dataset<Row> saltedEverywhere(List<Column> saltFrom, int salts) {
    return salted(key -> lit(true), saltFrom, salts);
  }

  /** The heavy side's columns that a salt can be made of. */
  List<Column> hashableColumns() {
    return Columns.uniqueFields(heavy)
        .filter(field -> Columns.isHashable(field.dataType()) && !JoinInputs.isHelper(field.name()))
        .map(field -> Columns.named(field.name()))
        .toList();
  }

  /** NULL keys are salted too, and need no copies on the other side. */
  private Dataset<Row> salted(
      Function<List<Column>, Column> isHot, List<Column> saltFrom, int salts) {
    Column spread = isHot.apply(heavyKey).or(HotKeys.isNull(heavyKey));
    Column salt = when(spread, Columns.salt(saltFrom, salts)).otherwise(0);
    Column copies =
        when(isHot.apply(lightKey), sequence(lit(0), lit(salts - 1))).otherwise(array(lit(0)));
    return fixed(oneWay ->
        join(
                heavy.withColumn(HEAVY_SALT, salt),
                light.withColumn(LIGHT_SALT, explode(copies)),
                inputs.keysAreEqual().and(col(HEAVY_SALT).equalTo(col(LIGHT_SALT))),
                oneWay)
            .drop(HEAVY_SALT, LIGHT_SALT));
  }

  /** Completes a fix, which is given a type of join that keeps no unmatched light rows. */
  private Dataset<Row> fixed(Function<JoinType, Dataset<Row>> fix) {
    if (type.maySplit(heavySide)) {
      return inputs.finish(fix.apply(type), type);
    }
    // Each task reduces a hot key to one row before the shuffle.
    Dataset<Row> heavyKeys = heavy.select(Columns.array(heavyKey)).distinct();
    if (type.isFilter()) {
      return inputs.finish(join(heavyKeys, light, type), type);
    }
    JoinType oneWay =
        type == JoinType.FULL ? heavySide.of(JoinType.LEFT, JoinType.RIGHT) : JoinType.INNER;
    Dataset<Row> unmatched = light.join(heavyKeys, inputs.keysAreEqual(), "left_anti");
    return inputs.finish(fix.apply(oneWay).union(join(heavy.limit(0), unmatched, type)), type);
  }

  private Dataset<Row> join(Dataset<Row> heavyPart, Dataset<Row> lightPart, JoinType how) {
    return join(heavyPart, lightPart, inputs.keysAreEqual(), how);
  }

  private Dataset<Row> join(
      Dataset<Row> heavyPart, Dataset<Row> lightPart, Column condition, JoinType how) {
    return heavySide
        .of(heavyPart, lightPart)
        .join(heavySide.of(lightPart, heavyPart), condition, how.toString());
  }
}
