package dev.unskew.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One part of a {@link Document}. */
public sealed interface Block
    permits Block.Heading,
        Block.Paragraph,
        Block.Facts,
        Block.Table,
        Block.Bars,
        Block.Code,
        Block.Steps,
        Block.Tree,
        Block.Section,
        Block.Details,
        TaskPlot {

  /** How good the news is. */
  enum Tone {
    PLAIN,
    MUTED,
    GOOD,
    WARNING,
    BAD
  }

  record Heading(String text) implements Block {}

  record Paragraph(String text, Tone tone) implements Block {
    public Paragraph(String text) {
      this(text, Tone.PLAIN);
    }
  }

  /** Labelled statements, one under another. */
  record Facts(List<Fact> facts) implements Block {}

  record Fact(String label, String text) {}

  /** A column whose cells all start with a number is aligned right. */
  record Table(List<String> header, List<List<String>> rows) implements Block {
    boolean isNumeric(int column) {
      return rows.stream().allMatch(row -> row.get(column).matches("-?|[-+<>~]?\\d.*"));
    }
  }

  record Bars(List<Bar> bars) implements Block {}

  /** A bar that fills {@code fraction}, from 0 to 1, of its track, with {@code value} beside it. */
  record Bar(String label, double fraction, String value, Tone tone) {}

  /** Text to copy, which is never wrapped. */
  record Code(String text) implements Block {}

  /** A numbered list. */
  record Steps(List<Step> steps) implements Block {}

  record Step(String text, @Nullable String code) {}

  /** A plan, from its root down. */
  record Tree(List<Branch> branches) implements Block {}

  /** One operator of a plan; a {@code BAD} one is marked as hot. */
  record Branch(int depth, String name, String detail, Tone tone) {}

  /** A card with a short badge, such as {@code key-skew}, and a headline that stands alone. */
  record Section(String badge, Tone tone, String headline, List<Block> blocks) implements Block {}

  /** More than a terminal has room for: only the HTML page shows it, and it can be folded. */
  record Details(String summary, boolean open, List<Block> blocks) implements Block {}
}
