package dev.unskew.report.run;

import dev.unskew.core.Decision;
import dev.unskew.core.run.Comparison;
import dev.unskew.core.run.Preview;
import dev.unskew.core.run.RunResult;
import dev.unskew.report.Block;
import dev.unskew.report.Block.Tone;
import dev.unskew.report.Document;
import dev.unskew.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A query's rows, what Unskew did, and how that compares with stock Spark.
 *
 * @param heading what was run; null where the rows speak for themselves
 */
public record RunReport(@Nullable String heading, RunResult result) implements Report {

  /** The JSON form. */
  public record Json(
      int formatVersion,
      @Nullable Preview result,
      @Nullable String savedTo,
      List<Decision> decisions,
      ComparisonView.@Nullable Json comparison) {}

  @Override
  public Json json() {
    Comparison comparison = result.comparison();
    return new Json(
        FORMAT_VERSION,
        result.preview(),
        result.savedTo(),
        result.decisions(),
        comparison == null ? null : new ComparisonView(comparison).json());
  }

  @Override
  public Document document() {
    List<Block> blocks = new ArrayList<>();
    if (heading != null) {
      blocks.add(new Block.Paragraph(heading));
    }
    if (result.preview() != null) {
      blocks.addAll(rows(result.preview()));
    }
    if (result.savedTo() != null) {
      blocks.add(new Block.Paragraph("Saved the rows in " + result.savedTo(), Tone.GOOD));
    }
    if (result.comparison() != null) {
      blocks.addAll(new ComparisonView(result.comparison()).blocks());
      if (result.decisions().isEmpty()) {
        blocks.add(new Block.Paragraph("No partition was hot, so Unskew kept Spark's plan."));
      }
    }
    result.decisions().forEach(decision -> blocks.add(decision(decision)));
    return new Document("Unskew run", blocks);
  }

  private static List<Block> rows(Preview preview) {
    if (preview.columns().isEmpty()) {
      return List.of(new Block.Paragraph("Done."));
    }
    int shown = preview.firstRows().size();
    String count =
        String.format(Locale.ROOT, "%,d %s", preview.rows(), preview.rows() == 1 ? "row" : "rows");
    return List.of(
        new Block.Table(
            preview.columns().stream().map(Preview.Column::name).toList(),
            preview.firstRows().stream()
                .map(row -> row.stream().map(CellText::of).toList())
                .toList()),
        new Block.Paragraph(
            shown < preview.rows() ? "The first " + shown + " of " + count : count, Tone.MUTED));
  }

  private static Block decision(Decision decision) {
    String rules =
        decision.rules().isEmpty() ? "" : " [" + String.join(", ", decision.rules()) + "]";
    return new Block.Paragraph(decision.summary() + rules);
  }
}
