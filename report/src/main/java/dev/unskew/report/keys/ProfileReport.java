package dev.unskew.report.keys;

import static dev.unskew.report.keys.KeyText.count;
import static dev.unskew.report.keys.KeyText.rows;

import dev.unskew.core.Units;
import dev.unskew.core.keys.Balance;
import dev.unskew.core.keys.Gate;
import dev.unskew.core.keys.KeyCount;
import dev.unskew.core.keys.KeyProfile;
import dev.unskew.report.Block;
import dev.unskew.report.Block.Fact;
import dev.unskew.report.Block.Tone;
import dev.unskew.report.Document;
import dev.unskew.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A table's most frequent keys, and what they mean for a shuffle. */
public record ProfileReport(KeyProfile profile, @Nullable Gate gate) implements Report {

  /** The JSON form: a {@link KeyProfile}, and the gate if one was asked for. */
  public record Json(
      int formatVersion,
      List<String> columns,
      long rows,
      @Nullable Long bytes,
      double sample,
      long distinctKeys,
      boolean distinctKeysExact,
      List<KeyCount> keys,
      long unlistedAtMost,
      Balance balance,
      @Nullable Gate gate) {}

  @Override
  public Json json() {
    return new Json(
        FORMAT_VERSION,
        profile.columns(),
        profile.rows(),
        profile.bytes(),
        profile.sample(),
        profile.distinctKeys(),
        profile.distinctKeysExact(),
        profile.keys(),
        profile.unlistedAtMost(),
        profile.balance(),
        gate);
  }

  @Override
  public Document document() {
    List<Block> blocks = new ArrayList<>(listing(""));
    if (profile.rows() < KeyProfile.ROWS_THAT_MATTER) {
      blocks.add(new Block.Paragraph("The table is too small for skew to matter.", Tone.GOOD));
    } else {
      blocks.addAll(meaning());
    }
    if (gate != null) {
      blocks.add(KeyText.verdict(gate));
    }
    return new Document("Keys by " + KeyText.columns(profile), blocks);
  }

  /** The heading, the bars and how far to trust them. */
  List<Block> listing(String prefix) {
    List<Block> blocks = new ArrayList<>(List.of(new Block.Heading(prefix + heading())));
    if (!profile.keys().isEmpty()) {
      blocks.add(new Block.Bars(profile.keys().stream().map(this::bar).toList()));
    }
    List<String> notes = new ArrayList<>();
    if (profile.unlistedAtMost() > 0) {
      String others = profile.keys().isEmpty() ? "No key" : "No other key";
      notes.add(others + " has more than " + rows(profile.unlistedAtMost()) + ".");
    }
    if (profile.sample() < 1) {
      notes.add(
          "From a " + Units.percent(profile.sample()) + " sample: bounds hold 99.7% of the time.");
    }
    if (!profile.keys().stream().allMatch(KeyCount::isExact)) {
      notes.add("--exact recounts the keys whose bounds are shown.");
    }
    if (!notes.isEmpty()) {
      blocks.add(new Block.Paragraph(String.join(" ", notes), Tone.MUTED));
    }
    return blocks;
  }

  private String heading() {
    boolean sampled = profile.sample() < 1;
    return "%s%s, %s%s distinct %s%s, by %s"
        .formatted(
            sampled ? "About " : "",
            rows(profile.rows()),
            profile.distinctKeysExact() ? "" : "about ",
            count(profile.distinctKeys()),
            profile.distinctKeys() == 1 ? "key" : "keys",
            sampled ? " in the sample" : "",
            KeyText.columns(profile));
  }

  private Block.Bar bar(KeyCount key) {
    KeyCount first = profile.keys().getFirst();
    String figures =
        ("%" + count(first.count()).length() + "s  %4s")
            .formatted(count(key.count()), Units.percent(key.share()));
    if (key.byteShare() != null) {
      figures += "  %4s of bytes".formatted(Units.percent(key.byteShare()));
    }
    if (!key.isExact()) {
      figures += "  (%s to %s)".formatted(count(key.atLeast()), count(key.atMost()));
    }
    boolean hot = profile.rows() >= KeyProfile.ROWS_THAT_MATTER && profile.isHot(key.atLeast());
    return new Block.Bar(
        KeyText.of(key.value()), key.share() / first.share(), figures, hot ? Tone.BAD : Tone.PLAIN);
  }

  private List<Block> meaning() {
    Balance balance = profile.balance();
    String median =
        balance.medianRows() == 0
            ? "while most are empty"
            : String.format(
                Locale.ROOT,
                "%,.1fx the median of %,d",
                (double) balance.largestRows() / balance.medianRows(),
                balance.medianRows());
    Block facts =
        new Block.Facts(
            List.of(
                new Fact(
                    "Partitions",
                    "the largest of %s would hold %s, %s"
                        .formatted(
                            count(balance.partitions()), rows(balance.largestRows()), median)),
                new Fact("Cores", "at most " + count(balance.usefulCores()) + " can help")));
    if (profile.hotKeys().isEmpty()) {
      return List.of(facts, new Block.Paragraph("No key outweighs a partition.", Tone.GOOD));
    }
    return List.of(
        facts,
        new Block.Paragraph(
            "Skewed: more partitions cannot split one key, so a join or window on it will wait.",
            Tone.WARNING));
  }
}
