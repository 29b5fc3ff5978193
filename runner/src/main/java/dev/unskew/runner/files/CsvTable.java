package dev.unskew.runner.files;

import static java.lang.Boolean.parseBoolean;
import static org.apache.spark.sql.catalyst.util.QuotingUtils.quoteIdentifier;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.concat_ws;
import static org.apache.spark.sql.functions.input_file_name;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.raise_error;
import static org.apache.spark.sql.functions.trim;
import static org.apache.spark.sql.functions.when;

import com.univocity.parsers.csv.CsvParserSettings;
import dev.unskew.core.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/** Reads CSV through Spark, set up for the file at hand and so that no bad row passes unseen. */
final class CsvTable {
  private static final int MAX_CELL_CHARS = 1 << 20;
  private static final int HEAD_BYTES = 1 << 20;
  private static final Pattern LONE_LF = Pattern.compile("(?<!\r)\n");
  private static final String MALFORMED = "_unskew_malformed";
  private static final String UNDECODABLE = "\uFFFD";
  private static final String MIXED_LINE_ENDS =
      ": some lines end in LF and some in CRLF; give --option multiLine=false";
  private static final String NOT_UTF_8 =
      ": is not UTF-8 text; name its encoding, as in --option encoding=windows-1252 or UTF-16";

  private static final Map<String, String> DEFAULTS =
      Map.of(
          "header", "true",
          "escape", "\"",
          // Anything but the empty string, which "" stands for. An empty cell is still NULL.
          "nullValue", "\0",
          "maxCharsPerColumn", String.valueOf(MAX_CELL_CHARS));

  private final DataFiles files;
  private final Map<String, String> options;
  private final boolean checksRows;
  private final boolean checksEncoding;

  private CsvTable(DataFiles files, Map<String, String> options) {
    this.files = files;
    this.options = options;
    checksRows = !options.containsKey("mode");
    checksEncoding = !options.containsKey("encoding") && !options.containsKey("charset");
    DEFAULTS.forEach(options::putIfAbsent);
  }

  static Dataset<Row> read(
      SparkSession session, DataFiles files, Map<String, String> options, Consumer<String> notes)
      throws IOException {
    // Either shortcut would let a malformed row pass unseen.
    session.conf().set("spark.sql.csv.parser.columnPruning.enabled", false);
    session.conf().set("spark.sql.csv.filterPushdown.enabled", false);
    boolean typed = parseBoolean(options.get("inferSchema"));
    Dataset<Row> text = new CsvTable(files, options).readText(session, notes);
    return typed ? CsvNumbers.typed(text) : text;
  }

  private Dataset<Row> readText(SparkSession session, Consumer<String> notes) throws IOException {
    CsvLayout layout = layout();
    boolean hasHeader = parseBoolean(options.get("header"));
    int titleRows = hasHeader ? layout.titleRows() : 0;
    List<String> header = hasHeader ? layout.header() : layout.rows().getFirst();
    List<String> names = columnNames(header, hasHeader);
    options.putIfAbsent("sep", layout.separator());
    options.putIfAbsent("ignoreLeadingWhiteSpace", String.valueOf(layout.isPadded()));
    // Where there are several files, Spark then checks that each has this header.
    options.putIfAbsent("enforceSchema", String.valueOf(files.files().size() == 1));
    options.put("columnNameOfCorruptRecord", MALFORMED);
    if (checksRows) {
      requireClosedQuotes(layout.separator());
    }
    if (titleRows > 0) {
      if (files.files().size() > 1 || !parseBoolean(options.get("multiLine"))) {
        throw new BadInputException(
            files.name() + ": a title above the header needs a single file, and multiLine=true");
      }
      notes.accept(files.name() + ": skipping the rows above the header " + names);
      options.put("header", "false");
    }

    StructType schema = new StructType();
    for (String name : names) {
      schema = schema.add(name, DataTypes.StringType);
    }
    Dataset<Row> rows =
        session
            .read()
            .options(options)
            .schema(schema.add(MALFORMED, DataTypes.StringType))
            .csv(files.pattern());
    // One file is one partition, so its rows are in order.
    return checked(titleRows > 0 ? rows.offset(titleRows + 1) : rows, names).drop(MALFORMED);
  }

  private CsvLayout layout() throws IOException {
    String head;
    try (InputStream in = files.open(files.files().getFirst())) {
      head = new String(in.readNBytes(HEAD_BYTES), charset());
    }
    if (checksEncoding && (head.startsWith(UNDECODABLE) || head.indexOf('\0') == 1)) {
      throw new BadInputException(files.name() + NOT_UTF_8);
    }
    // Only a reader of single lines takes both kinds of line end, and no quoted ones.
    boolean mixedLineEnds = head.contains("\r\n") && LONE_LF.matcher(head).find();
    options.putIfAbsent("multiLine", String.valueOf(!mixedLineEnds || head.contains("\"")));
    if (!parseBoolean(options.get("multiLine"))) {
      head = head.replace("\r\n", "\n");
    }
    CSVOptions parsed = parsedOptions();
    CsvParserSettings settings = parsed.asParserSettings();
    settings.setNullValue("");
    boolean separatorGiven = options.containsKey("sep") || options.containsKey("delimiter");
    CsvLayout layout =
        CsvLayout.of(
            head, separatorGiven ? List.of(parsed.delimiter()) : CsvLayout.SEPARATORS, settings);
    if (head.isBlank() || layout.rows().isEmpty()) {
      throw new BadInputException(files.name() + ": is empty");
    }
    // Set only now: under a wrong separator, every quote looks out of place.
    if (checksRows) {
      options.putIfAbsent("unescapedQuoteHandling", "RAISE_ERROR");
    }
    return layout;
  }

  private List<String> columnNames(List<String> cells, boolean areNames) {
    List<String> names = new ArrayList<>();
    for (String cell : cells) {
      String name = areNames && !cell.isBlank() ? cell.strip() : "_c" + names.size();
      if (checksEncoding && name.contains(UNDECODABLE)) {
        throw new BadInputException(files.name() + NOT_UTF_8);
      }
      if (names.stream().anyMatch(name::equalsIgnoreCase)) {
        throw new BadInputException(files.name() + ": two columns are named " + name);
      }
      names.add(name);
    }
    return names;
  }

  /** The parser lets a quote that is never closed swallow the rest of its file. */
  private void requireClosedQuotes(String separator) throws IOException {
    CSVOptions parsed = parsedOptions();
    String quote = String.valueOf(parsed.quote());
    String boundary = "(?:" + Pattern.quote(separator) + "|\\R)";
    Pattern opens = Pattern.compile("(?<=" + boundary + ").(?! *(?:" + boundary + "|\\z))");
    for (FileStatus file : files.files()) {
      String tail =
          new String(files.tail(file, MAX_CELL_CHARS), charset())
              .replace(parsed.escape() + quote, "_");
      int last = tail.lastIndexOf(quote);
      if (last >= 0
          && opens
              .matcher(tail)
              .useTransparentBounds(true)
              .region(last, tail.length())
              .lookingAt()) {
        throw new BadInputException(
            "%s: a quote is never closed: %.60s"
                .formatted(
                    files.nameOf(file), tail.substring(last).lines().findFirst().orElse("")));
      }
    }
  }

  /** Leaves out blank rows, and fails on malformed ones. */
  private Dataset<Row> checked(Dataset<Row> rows, List<String> names) {
    Column[] cells = names.stream().map(name -> col(quoteIdentifier(name))).toArray(Column[]::new);
    Column malformed = col(MALFORMED);
    Column blank =
        Stream.of(cells)
            .map(cell -> cell.isNull().or(trim(cell).equalTo("").and(lit(cells.length > 1))))
            .reduce(malformed.isNull().or(malformed.rlike("^[\\s,;|\"]*$")), Column::and);
    String wrongWidth =
        ": this row does not have the %d cells of %s: ".formatted(cells.length, names);
    Column mixedLineEnds = cells[cells.length - 1].endsWith("\r");
    return rows.where(
        when(blank, false)
            .when(
                malformed.isNotNull().and(lit(checksRows)),
                failure(concat(lit(wrongWidth), trim(malformed, "\r\n"))))
            .when(mixedLineEnds.and(lit(checksRows)), failure(lit(MIXED_LINE_ENDS)))
            .when(
                concat_ws("", cells).contains(UNDECODABLE).and(lit(checksEncoding)),
                failure(lit(NOT_UTF_8)))
            .otherwise(true));
  }

  /** Asking for the file's name also keeps Spark from moving a query's filter below this one. */
  private Column failure(Column cause) {
    Column file = when(input_file_name().equalTo(""), files.name()).otherwise(input_file_name());
    return raise_error(concat(file, cause));
  }

  private Charset charset() {
    return Charset.forName(parsedOptions().charset());
  }

  private CSVOptions parsedOptions() {
    return new CSVOptions(
        scala.collection.immutable.Map.from(CollectionConverters.asScala(options)), false, "UTC");
  }
}
