package dev.unskew.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.unskew.core.Units;
import dev.unskew.report.Block.Tone;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;

/** Renders a document as one page that runs no script and fetches nothing. */
final class HtmlPage {
  private static final String HEAD =
      """
      <!doctype html>
      <html lang="en">
      <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      """;

  private final StringBuilder out = new StringBuilder();
  private int headingLevel = 2;

  String render(Document document) {
    out.append(HEAD);
    element("title", "", document.title());
    out.append("<style>\n").append(styles()).append("</style>\n</head>\n<body>\n<main>\n");
    element("p", "brand", "Unskew");
    element("h1", "", document.title());
    document.blocks().forEach(this::block);
    return out.append("</main>\n</body>\n</html>\n").toString();
  }

  private void block(Block block) {
    switch (block) {
      case Block.Heading(String text) -> element("h" + headingLevel, "", text);
      case Block.Paragraph(String text, Tone tone) -> element("p", name(tone), text);
      case Block.Facts(var facts) -> within("dl", "", () -> facts.forEach(this::fact));
      case Block.Table table -> within("div", "scroll", () -> table(table));
      case Block.Bars(var bars) -> within("div", "bars", () -> bars.forEach(this::bar));
      case Block.Code(String text) -> code(text);
      case Block.Steps(var steps) -> within("ol", "", () -> steps.forEach(this::step));
      case Block.Tree(var branches) -> within("div", "tree", () -> branches.forEach(this::branch));
      case Block.Section section -> within("section", name(section.tone()), () -> card(section));
      case Block.Details(String summary, boolean open, var blocks) -> {
        out.append(open ? "<details open>" : "<details>");
        element("summary", "", summary);
        blocks.forEach(this::block);
        out.append("</details>\n");
      }
      case TaskPlot plot -> within("figure", "", () -> plot(plot));
    }
  }

  private void card(Block.Section section) {
    element("span", "badge", section.badge());
    element("h" + headingLevel++, "headline", section.headline());
    section.blocks().forEach(this::block);
    headingLevel--;
  }

  private void fact(Block.Fact fact) {
    element("dt", "", fact.label());
    element("dd", "", fact.text());
  }

  private void table(Block.Table table) {
    String[] alignment = new String[table.header().size()];
    for (int column = 0; column < alignment.length; column++) {
      alignment[column] = table.isNumeric(column) ? "number" : "";
    }
    out.append("<table>");
    row("th", table.header(), alignment);
    table.rows().forEach(cells -> row("td", cells, alignment));
    out.append("</table>");
  }

  private void row(String tag, List<String> cells, String[] alignment) {
    out.append("<tr>");
    for (int column = 0; column < cells.size(); column++) {
      element(tag, alignment[column], cells.get(column));
    }
    out.append("</tr>\n");
  }

  private void bar(Block.Bar bar) {
    element("span", "", bar.label());
    out.append("<span class=\"track ")
        .append(name(bar.tone()))
        .append("\"><span style=\"width:")
        .append(percent(bar.fraction()))
        .append("\"></span></span>");
    element("span", "number", bar.value());
  }

  private void step(Block.Step step) {
    out.append("<li>").append(escape(step.text()));
    if (step.code() != null) {
      code(step.code());
    }
    out.append("</li>\n");
  }

  private void code(String text) {
    out.append("<pre>")
        .append(text.lines().map(line -> escape(line.replace("\t", "  "))).collect(joining("\n")))
        .append("</pre>\n");
  }

  private void branch(Block.Branch branch) {
    out.append("<div class=\"")
        .append(name(branch.tone()))
        .append("\" style=\"margin-left:")
        .append(branch.depth())
        .append("rem\">");
    element("b", "", branch.name());
    if (branch.tone() == Tone.BAD) {
      element("mark", "", "hot");
    }
    element("span", "", branch.detail());
    out.append("</div>\n");
  }

  private void plot(TaskPlot plot) {
    String label = plot.label().isEmpty() ? "" : plot.label() + ": ";
    out.append("<div class=\"plot\" role=\"img\" aria-label=\"")
        .append(escape(label + plot.caption()))
        .append("\">");
    for (double millis : plot.millis()) {
      out.append(plot.standsOut(millis) ? "<i class=\"hot\"" : "<i")
          .append(" title=\"")
          .append(Units.millis(millis))
          .append("\" style=\"height:")
          .append(percent(plot.height(millis)))
          .append("\"></i>");
    }
    element("span", "scale", Units.millis(plot.scaleMillis()));
    out.append("</div>");
    element("figcaption", "", label + plot.caption());
  }

  private void element(String tag, String style, String text) {
    within(tag, style, () -> out.append(escape(text)));
  }

  private void within(String tag, String style, Runnable content) {
    out.append('<').append(tag).append(style.isEmpty() ? ">" : " class=\"" + style + "\">");
    content.run();
    out.append("</").append(tag).append(">\n");
  }

  private static String name(Tone tone) {
    return tone.name().toLowerCase(Locale.ROOT);
  }

  private static String percent(double fraction) {
    return Math.round(Math.clamp(fraction, 0, 1) * 1000) / 10.0 + "%";
  }

  private static String escape(String text) {
    return Printable.line(text)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }

  private static String styles() {
    try (InputStream css = requireNonNull(HtmlPage.class.getResourceAsStream("page.css"))) {
      return new String(css.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
