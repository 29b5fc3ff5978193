package dev.unskew.report.keys;

import static java.util.stream.Collectors.joining;

import dev.unskew.core.Placeholders;
import dev.unskew.core.keys.Gate;
import dev.unskew.core.keys.KeyProfile;
import dev.unskew.report.Block;
import dev.unskew.report.Block.Tone;
import dev.unskew.report.run.CellText;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The words that the profile and the forecast share. */
final class KeyText {
  private KeyText() {}

  /** A key with its marks. Text is quoted wherever it could pass for NULL or for other text. */
  static String of(List<@Nullable Object> key) {
    boolean composite = key.size() > 1;
    String text = key.stream().map(part -> part(part, composite)).collect(joining(", "));
    if (key.stream().anyMatch(""::equals)) {
      return text + " (empty)";
    }
    boolean placeholder =
        key.stream()
            .filter(Objects::nonNull)
            .anyMatch(part -> Placeholders.nameOf(part.toString()).isPresent());
    return placeholder ? text + " (placeholder?)" : text;
  }

  static String columns(KeyProfile profile) {
    return String.join(", ", profile.columns());
  }

  static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  static String rows(long count) {
    return count(count) + (count == 1 ? " row" : " rows");
  }

  static Block verdict(Gate gate) {
    String limit = BigDecimal.valueOf(gate.limit()).movePointRight(2).toPlainString() + "%";
    return gate.passed()
        ? new Block.Paragraph("Passed: no key has more than " + limit + " of the rows.", Tone.GOOD)
        : new Block.Paragraph("Failed: a key has more than " + limit + " of the rows.", Tone.BAD);
  }

  private static String part(@Nullable Object part, boolean composite) {
    boolean ambiguous =
        part instanceof String text
            && (text.matches("(?is)|null|[\\s\\h'].*|.*[\\s\\h]")
                || (composite && text.contains(",")));
    return ambiguous ? "'" + CellText.of(part) + "'" : CellText.of(part);
  }
}
