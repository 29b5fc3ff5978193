package dev.unskew.library;

import dev.unskew.core.keys.JoinAdvice;
import dev.unskew.core.keys.JoinForecast;
import dev.unskew.core.keys.JoinKey;
import dev.unskew.core.keys.JoinType;
import dev.unskew.library.Tally.Entry;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.RuntimeConfig;

/** Forecasts a join: finds each side's frequent keys, then counts them all on both sides. */
final class Forecaster {
  private static final String AQE = "spark.sql.adaptive.";

  private Forecaster() {}

  static JoinForecast forecast(Keys left, Keys right, JoinType type, RuntimeConfig conf) {
    Tally leftTally = left.tally();
    Tally rightTally = right.tally();
    Map<Long, Entry> byId = new HashMap<>();
    left.candidates(leftTally).forEach(entry -> byId.put(entry.id(), entry));
    right.candidates(rightTally).forEach(entry -> byId.put(entry.id(), entry));
    List<Entry> candidates = List.copyOf(byId.values());

    Keys.Counted onLeft = left.profile(leftTally, candidates);
    Keys.Counted onRight = right.profile(rightTally, candidates);
    List<JoinKey> keys =
        IntStream.range(0, candidates.size())
            .mapToObj(i -> keyOf(type, onLeft.exact().get(i), onRight.exact().get(i)))
            .sorted(
                Comparator.comparingLong(JoinKey::work)
                    .reversed()
                    .thenComparing(JoinKey::value, Cells::compare))
            .toList();
    JoinAdvice advice = new JoinAdvice(type, onLeft.profile(), onRight.profile(), keys);
    return new JoinForecast(
        type,
        onLeft.profile(),
        onRight.profile(),
        leftTally.nullRows(),
        rightTally.nullRows(),
        keys.stream().limit(left.listed()).toList(),
        advice.hotSide().orElse(null),
        advice.aqe(aqeSettings(conf)),
        advice.fix());
  }

  private static JoinKey keyOf(JoinType type, Entry left, Entry right) {
    return JoinKey.of(type, left.value(), left.count(), right.count(), left.bytes(), right.bytes());
  }

  private static JoinAdvice.Aqe aqeSettings(RuntimeConfig conf) {
    return new JoinAdvice.Aqe(
        Boolean.parseBoolean(conf.get(AQE + "enabled"))
            && Boolean.parseBoolean(conf.get(AQE + "skewJoin.enabled")),
        JavaUtils.byteStringAsBytes(conf.get(AQE + "skewJoin.skewedPartitionThresholdInBytes")),
        Double.parseDouble(conf.get(AQE + "skewJoin.skewedPartitionFactor")));
  }
}
