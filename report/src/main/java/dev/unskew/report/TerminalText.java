package dev.unskew.report;

import dev.unskew.report.Block.Tone;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Renders a document for a terminal. */
final class TerminalText {
  private static final int WIDTH = 100;
  private static final int BAR_WIDTH = 30;
  private static final int PLOT_WIDTH = 48;
  private static final String LEVELS = "▁▂▃▄▅▆▇█";

  private final boolean colour;
  private final StringBuilder out = new StringBuilder();

  TerminalText(boolean colour) {
    this.colour = colour;
  }

  String render(Document document) {
    blocks(document.blocks(), "");
    return out.toString();
  }

  private void blocks(List<Block> blocks, String indent) {
    Block previous = null;
    for (Block block : blocks) {
      if (block instanceof Block.Details) {
        continue;
      }
      if (previous != null && !staysWith(previous, block)) {
        out.append('\n');
      }
      block(block, indent);
      previous = block;
    }
  }

  private static boolean staysWith(Block previous, Block next) {
    return (previous instanceof Block.Heading && !(next instanceof Block.Section))
        || (previous instanceof TaskPlot && next instanceof TaskPlot)
        || (previous instanceof Block.Paragraph && next instanceof Block.Code);
  }

  private void block(Block block, String indent) {
    switch (block) {
      case Block.Heading(String text) -> line(indent + bold(Printable.line(text)));
      case Block.Paragraph(String text, Tone tone) -> paragraph(indent, text, tone);
      case Block.Facts(var facts) -> facts(facts, indent);
      case Block.Table table -> table(table, indent);
      case Block.Bars(var bars) -> bars(bars, indent);
      case Block.Code(String text) -> code(text, indent + "  ");
      case Block.Steps(var steps) -> steps(steps, indent);
      case Block.Tree(var branches) -> branches.forEach(branch -> branch(branch, indent));
      case Block.Section(String badge, Tone tone, String headline, var blocks) -> {
        String label = paint("[" + Printable.line(badge) + "]", tone);
        line(indent + label + " " + bold(Printable.line(headline)));
        blocks(blocks, indent + "  ");
      }
      case Block.Details _ -> {}
      case TaskPlot plot -> plot(plot, indent);
    }
  }

  /** A verdict stays on one line, for grep; other text is wrapped. */
  private void paragraph(String indent, String text, Tone tone) {
    if (tone == Tone.PLAIN || tone == Tone.MUTED) {
      wrapped(indent, text, tone);
    } else {
      line(indent + paint(Printable.line(text), tone));
    }
  }

  private void facts(List<Block.Fact> facts, String indent) {
    int width = widest(facts.stream().map(Block.Fact::label)) + 2;
    for (Block.Fact fact : facts) {
      String label = fact.label().isEmpty() ? "" : fact.label() + ":";
      wrapped(indent + pad(label, width, false), fact.text(), Tone.PLAIN);
    }
  }

  private void table(Block.Table table, String indent) {
    List<List<String>> rows = new ArrayList<>(table.rows());
    rows.addFirst(table.header());
    List<StringBuilder> lines = rows.stream().map(_ -> new StringBuilder(indent)).toList();
    for (int i = 0; i < table.header().size(); i++) {
      int column = i;
      int width = widest(rows.stream().map(row -> row.get(column)));
      boolean numeric = table.isNumeric(column);
      for (int row = 0; row < rows.size(); row++) {
        lines.get(row).append(pad(rows.get(row).get(column), width, numeric)).append("  ");
      }
    }
    line(paint(lines.getFirst().toString().stripTrailing(), Tone.MUTED));
    lines.stream().skip(1).forEach(row -> line(row.toString()));
  }

  private void bars(List<Block.Bar> bars, String indent) {
    int width = widest(bars.stream().map(Block.Bar::label)) + 2;
    for (Block.Bar bar : bars) {
      int filled = Math.clamp(Math.round(bar.fraction() * BAR_WIDTH), 0, BAR_WIDTH);
      String drawn = filled == 0 ? "▏" : "█".repeat(filled);
      line(
          indent
              + pad(bar.label(), width, false)
              + paint(pad(drawn, BAR_WIDTH + 2, false), bar.tone())
              + Printable.line(bar.value()));
    }
  }

  private void steps(List<Block.Step> steps, String indent) {
    int number = 1;
    for (Block.Step step : steps) {
      wrapped(indent + number++ + ". ", step.text(), Tone.PLAIN);
      if (step.code() != null) {
        code(step.code(), indent + "     ");
      }
    }
  }

  private void code(String text, String indent) {
    text.lines().forEach(code -> line(indent + Printable.line(code.replace("\t", "  "))));
  }

  private void branch(Block.Branch branch, String indent) {
    String text = Printable.line(branch.name() + " " + branch.detail());
    String mark = branch.tone() == Tone.BAD ? "  <- hot" : "";
    line(indent + "  ".repeat(branch.depth()) + paint(text + mark, branch.tone()));
  }

  private void plot(TaskPlot plot, String indent) {
    StringBuilder drawn = new StringBuilder();
    for (double millis : plot.columns(PLOT_WIDTH)) {
      int level = (int) Math.round(plot.height(millis) * (LEVELS.length() - 1));
      String column = LEVELS.substring(level, level + 1);
      drawn.append(plot.standsOut(millis) ? paint(column, Tone.BAD) : column);
    }
    String label = plot.label().isEmpty() ? "" : pad(plot.label(), 7, false) + " ";
    line(indent + label + drawn + "  " + paint(plot.caption(), Tone.MUTED));
  }

  /** Writes {@code text} after {@code lead}, with later lines indented as far. */
  private void wrapped(String lead, String text, Tone tone) {
    String prefix = lead;
    StringBuilder current = new StringBuilder();
    for (String word : Printable.line(text).split(" ", -1)) {
      if (!current.isEmpty() && prefix.length() + current.length() + word.length() > WIDTH) {
        line(prefix + paint(current.toString().stripTrailing(), tone));
        prefix = " ".repeat(lead.length());
        current.setLength(0);
      }
      current.append(word).append(' ');
    }
    line(prefix + paint(current.toString().stripTrailing(), tone));
  }

  private void line(String text) {
    out.append(text.stripTrailing()).append('\n');
  }

  private static int widest(Stream<String> texts) {
    return texts.map(Printable::line).mapToInt(TerminalText::length).max().orElse(0);
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  private static String pad(String text, int width, boolean alignRight) {
    String printable = Printable.line(text);
    String padding = " ".repeat(Math.max(0, width - length(printable)));
    return alignRight ? padding + printable : printable + padding;
  }

  private String bold(String text) {
    return styled(text, "1");
  }

  private String paint(String text, Tone tone) {
    return switch (tone) {
      case PLAIN -> text;
      case MUTED -> styled(text, "2");
      case GOOD -> styled(text, "32");
      case WARNING -> styled(text, "33");
      case BAD -> styled(text, "31");
    };
  }

  private String styled(String text, String code) {
    return colour ? "\033[" + code + "m" + text + "\033[0m" : text;
  }
}
