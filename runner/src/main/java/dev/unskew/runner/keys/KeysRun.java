package dev.unskew.runner.keys;

import dev.unskew.core.BadInputException;
import dev.unskew.core.keys.Gate;
import dev.unskew.core.keys.JoinForecast;
import dev.unskew.core.keys.KeyProfile;
import dev.unskew.library.Keys;
import dev.unskew.library.SkewJoin;
import dev.unskew.library.Unskew;
import dev.unskew.runner.Spark;
import dev.unskew.runner.files.TableReader;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * Counts the keys of one source.
 *
 * @param tables views that a query may read, each by its name and path
 * @param settings applied to each profile
 * @param gateLimit the share that a gate will test, which the counts must be close enough to settle
 */
public record KeysRun(
    String source,
    @Nullable String where,
    Map<String, String> tables,
    TableReader reader,
    UnaryOperator<Keys> settings,
    @Nullable Double gateLimit) {

  /** Profiles a key, given as columns or expressions with commas between them. */
  public KeyProfile profile(Spark spark, String by) {
    List<String> parts = KeyList.split(by, ',');
    return spark.run(session -> {
      Source table = open(session);
      String[] key = parts.stream().map(table::expression).toArray(String[]::new);
      Keys keys = settings.apply(Unskew.keys(table.rows(), key));
      KeyProfile profile = keys.profile();
      return settled(isInDoubt(profile) ? keys.exact().profile() : profile);
    });
  }

  /** Forecasts a join, whose keys are each one name or {@code LEFT=RIGHT}. */
  public JoinForecast forecast(Spark spark, String other, String on, String type) {
    List<List<String>> pairs =
        KeyList.split(on, ',').stream().map(pair -> KeyList.split(pair, '=')).toList();
    if (pairs.stream().anyMatch(pair -> pair.size() > 2)) {
      throw new BadInputException(
          "--on " + on + ": expected COLUMN or LEFT=RIGHT, with commas between");
    }
    return spark.run(session -> {
      Source left = open(session);
      Source right = Source.open(session, other, reader);
      SkewJoin join = Unskew.join(left.rows(), right.rows()).type(type);
      for (List<String> pair : pairs) {
        String first = left.expression(pair.getFirst());
        String second = right.expression(pair.getLast());
        DataType firstType = left.typeOf(first);
        DataType secondType = right.typeOf(second);
        join =
            join.matching(
                comparable(first, firstType, secondType),
                comparable(second, secondType, firstType));
      }
      JoinForecast forecast = join.forecast(settings);
      settled(forecast.left());
      settled(forecast.right());
      return forecast;
    });
  }

  private Source open(SparkSession session) {
    reader.register(session, tables);
    return Source.open(session, source, reader).where(where);
  }

  /** Text, as from a CSV file, takes the other side's type, as it would in the join. */
  private static String comparable(String key, DataType own, DataType other) {
    return own instanceof StringType && !(other instanceof StringType)
        ? "CAST(" + key + " AS " + other.sql() + ")"
        : key;
  }

  private boolean isInDoubt(KeyProfile profile) {
    return gateLimit != null && Gate.isInDoubt(gateLimit, profile);
  }

  private KeyProfile settled(KeyProfile profile) {
    if (isInDoubt(profile)) {
      throw new BadInputException(
          "--fail-above is too fine to check: keys of up to %d rows, of %d, may go uncounted"
              .formatted(profile.unlistedAtMost(), profile.rows()));
    }
    return profile;
  }
}
