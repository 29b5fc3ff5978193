package dev.unskew.report.keys;

import static dev.unskew.report.keys.KeyText.count;
import static dev.unskew.report.keys.KeyText.rows;

import dev.unskew.core.keys.Gate;
import dev.unskew.core.keys.JoinForecast;
import dev.unskew.core.keys.JoinKey;
import dev.unskew.core.keys.KeyCount;
import dev.unskew.core.keys.KeyProfile;
import dev.unskew.core.keys.Side;
import dev.unskew.report.Block;
import dev.unskew.report.Block.Fact;
import dev.unskew.report.Document;
import dev.unskew.report.Report;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a join would do with its hot keys.
 *
 * @param minCount keys with fewer rows are not listed
 */
public record ForecastReport(JoinForecast forecast, long minCount, @Nullable Gate gate)
    implements Report {

  /** The JSON form. As in a profile's, {@code rows} and {@code keys} are the first table's. */
  public record Json(
      int formatVersion, long rows, List<KeyCount> keys, JoinForecast join, @Nullable Gate gate) {}

  @Override
  public Json json() {
    KeyProfile left = forecast.left().withMinCount(minCount);
    return new Json(FORMAT_VERSION, left.rows(), left.keys(), forecast, gate);
  }

  @Override
  public Document document() {
    List<Block> blocks = new ArrayList<>();
    blocks.addAll(
        new ProfileReport(forecast.left().withMinCount(minCount), null).listing("Left: "));
    blocks.addAll(
        new ProfileReport(forecast.right().withMinCount(minCount), null).listing("Right: "));
    blocks.add(new Block.Heading("The " + forecast.type() + " join, by key"));
    blocks.add(
        new Block.Table(
            List.of("Key", "Left rows", "Right rows", "Output rows", ""),
            forecast.keys().stream()
                .filter(key -> Math.max(key.leftRows(), key.rightRows()) >= minCount)
                .map(ForecastReport::row)
                .toList()));
    blocks.add(new Block.Facts(facts()));
    if (gate != null) {
      blocks.add(KeyText.verdict(gate));
    }
    return new Document("Join on " + KeyText.columns(forecast.left()), blocks);
  }

  private static List<String> row(JoinKey key) {
    String mark = key.neverMatches() ? "never matches" : "";
    return List.of(
        KeyText.of(key.value()),
        count(key.leftRows()),
        count(key.rightRows()),
        count(key.outputRows()),
        key.explodes() ? "explodes" : mark);
  }

  private List<Fact> facts() {
    List<Fact> facts = new ArrayList<>();
    for (Side side : Side.values()) {
      long nulls = side.of(forecast.leftNullRows(), forecast.rightNullRows());
      if (nulls > 0) {
        String fate =
            forecast.type().keepsUnmatched(side)
                ? "but are shuffled all the same"
                : "and are dropped before the shuffle";
        facts.add(
            new Fact(
                "NULL keys",
                "%s on the %s can never match, %s.".formatted(rows(nulls), side, fate)));
      }
    }
    facts.add(new Fact("AQE splits it", forecast.aqe().text()));
    facts.add(new Fact("Fix", forecast.fix().text()));
    return facts;
  }
}
