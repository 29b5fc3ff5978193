package dev.unskew.runner.files;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import java.io.StringReader;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How a CSV file is laid out, judging by its first rows.
 *
 * @param rows those rows, split at the separator; at least one
 */
record CsvLayout(String separator, List<List<String>> rows) {
  static final List<String> SEPARATORS = List.of(",", ";", "\t", "|");
  private static final int ROWS_JUDGED = 200;

  /** The layout under the separator that splits the most rows alike, or else under the first. */
  static CsvLayout of(String head, List<String> separators, CsvParserSettings settings) {
    return separators.stream()
        .map(separator -> new CsvLayout(separator, split(head, separator, settings)))
        .max(Comparator.comparingLong(CsvLayout::rowsSplitAlike).thenComparingInt(CsvLayout::width))
        .orElseThrow();
  }

  /** How many rows stand above the header: blank ones, and titles, which fill one cell only. */
  int titleRows() {
    int above = (int) rows.stream().takeWhile(row -> isBlank(row.subList(1, row.size()))).count();
    boolean headerFollows =
        width() > 1
            && above < rows.size()
            && rows.get(above).stream().noneMatch(cell -> cell.matches("-?\\d+"));
    return headerFollows ? above : 0;
  }

  List<String> header() {
    return rows.get(titleRows());
  }

  /** Whether a space follows each separator, as when the file was typed. */
  boolean isPadded() {
    return header().size() > 1 && header().stream().skip(1).allMatch(cell -> cell.startsWith(" "));
  }

  /** The most usual number of cells in a row. */
  private int width() {
    return rows.stream().collect(groupingBy(List::size, counting())).entrySet().stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  private long rowsSplitAlike() {
    int width = width();
    return width > 1 ? rows.stream().filter(row -> row.size() == width).count() : 0;
  }

  private static boolean isBlank(List<String> cells) {
    return cells.stream().allMatch(String::isBlank);
  }

  private static List<List<String>> split(
      String head, String separator, CsvParserSettings settings) {
    settings.getFormat().setDelimiter(separator);
    settings.setNumberOfRecordsToRead(ROWS_JUDGED);
    return new CsvParser(settings)
        .parseAll(new StringReader(head)).stream()
            .map(row -> Stream.of(row).map(cell -> requireNonNullElse(cell, "")).toList())
            .toList();
  }
}
