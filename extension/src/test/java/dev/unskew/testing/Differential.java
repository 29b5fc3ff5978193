package dev.unskew.testing;

import dev.unskew.exec.LaneNode;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Runs a query with Unskew off and with its lanes forced, and compares whole rows, schema and
 * errors. Doing nothing also gives the right rows, so each assertion says what Unskew must do too.
 *
 * <pre>{@code
 * query("SELECT * FROM orders JOIN customers USING (customer_id)").assertLane("split-join");
 * }</pre>
 *
 * Every assertion returns Unskew's run, for a closer look. A further assertion runs Unskew again,
 * against the same run of stock Spark.
 */
public final class Differential {
  private static final int ROWS_SHOWN = 10;

  private final String description;
  private final Function<SparkSession, Dataset<Row>> query;
  private final Map<String, String> settings = new TreeMap<>();
  private final Map<String, String> stockSettings =
      new HashMap<>(Map.of("spark.unskew.enabled", "false"));
  private Function<SparkSession, Dataset<Row>> reference;
  private boolean forced = true;
  private boolean ordered;
  private String origin = "";
  private Run stock;
  private Run unskew;

  private Differential(String description, Function<SparkSession, Dataset<Row>> query) {
    this.description = description;
    this.query = query;
    this.reference = query;
  }

  /** A query in SQL. */
  public static Differential query(String sql) {
    return new Differential(sql, spark -> spark.sql(sql));
  }

  /** A query that is built anew for each run. It may write, and return what it reads back. */
  public static Differential query(String description, Function<SparkSession, Dataset<Row>> query) {
    return new Differential(description, query);
  }

  /** Has stock Spark run another query, whose answer this one must give. */
  public Differential against(Function<SparkSession, Dataset<Row>> stockQuery) {
    reference = stockQuery;
    return this;
  }

  /** Adds a setting to both runs. */
  public Differential with(String key, Object value) {
    settings.put(key, value.toString());
    return this;
  }

  /** Adds settings to both runs. */
  public Differential with(Map<String, String> more) {
    settings.putAll(more);
    return this;
  }

  /** Adds a setting to stock Spark's run alone. */
  public Differential withStock(String key, Object value) {
    stockSettings.put(key, value.toString());
    return this;
  }

  /** Compares the order of the rows too. */
  public Differential ordered() {
    ordered = true;
    return this;
  }

  /** Lets Unskew choose for itself when to act. */
  public Differential unforced() {
    forced = false;
    return this;
  }

  /** Says, in a failure's message, where a generated case came from: its seed and its tables. */
  public Differential from(String origin) {
    this.origin = origin + "\n";
    return this;
  }

  /** Asserts the same rows, from a final plan with a lane that at least these rules built. */
  public Run assertLane(String... rules) {
    assertSameRows();
    require(unskew.hasLane(), "The final plan has no HotLane");
    return requireRules(rules);
  }

  /** Asserts the same rows, and a lane in any of the executions that building the query ran. */
  public Run assertLaneOnTheWay(String... rules) {
    assertSameRows();
    return requireRules(rules);
  }

  /** Asserts the same rows, from Spark's own plan, kept for this reason. */
  public Run assertDeclined(String reason) {
    assertNoLane();
    require(unskew.reasons().contains(reason), "Expected the reason " + reason);
    return unskew;
  }

  /** Asserts the same rows, and either a lane or a reason for having none. */
  public Run assertLaneOrReason() {
    assertSameRows();
    require(!unskew.decisions().isEmpty(), "Neither a lane nor a reason for having none");
    return unskew;
  }

  /** Asserts the same rows, with no lane. */
  public Run assertNoLane() {
    assertSameRows();
    require(!unskew.hasLane() && unskew.rules().isEmpty(), "Expected no lane");
    return unskew;
  }

  /** Asserts the same rows from the same final plan, apart from its ids. */
  public Run assertSamePlan() {
    assertNoLane();
    require(operatorsOf(stock).equals(operatorsOf(unskew)), "The plans differ");
    return unskew;
  }

  /**
   * Whether the last assertion's runs had the same operators, in any order: of two equal subplans,
   * the first to start is printed and the other is reused.
   */
  public boolean hadSamePlan() {
    return operatorsOf(stock).stream()
        .sorted()
        .toList()
        .equals(operatorsOf(unskew).stream().sorted().toList());
  }

  /** Asserts that both runs fail, with an error class that starts with this text. */
  public Run assertBothFail(String errorClass) {
    assertSameOutcome();
    require(
        stock.failure() != null && stock.error().startsWith(errorClass),
        "Expected both runs to fail with " + errorClass + ", not " + stock.error());
    return unskew;
  }

  /** Asserts that both runs finish with the same rows. The caller checks what Unskew did. */
  public Run assertSameRows() {
    assertSameOutcome();
    require(stock.failure() == null, "Both runs failed with " + stock.error());
    return unskew;
  }

  /** Asserts the same rows or the same error. The caller checks what Unskew did. */
  public Run assertSameOutcome() {
    if (stock == null) {
      stock = run(reference, stockSettings);
    }
    unskew = run(query, Map.of("spark.unskew.testing.force", String.valueOf(forced)));
    require(!stock.hasLane() && stock.decisions().isEmpty(), "Unskew acted while switched off");
    require(
        Objects.equals(stock.error(), unskew.error()),
        "Errors differ: stock Spark " + stock.error() + ", Unskew " + unskew.error());
    require(
        Objects.equals(stock.schema(), unskew.schema()),
        "Schemas differ: stock Spark " + stock.schema() + ", Unskew " + unskew.schema());
    compareRows(stock.rowTexts(), unskew.rowTexts());
    requireSerializableOperators();
    return unskew;
  }

  /** Whether Spark sends an operator to the tasks depends on what happens to sit above it. */
  private void requireSerializableOperators() {
    List<SparkPlan> operators = unskew.plan() == null ? List.of() : unskew.operators();
    try (ObjectOutputStream tasks = new ObjectOutputStream(OutputStream.nullOutputStream())) {
      for (SparkPlan operator : operators) {
        if (operator instanceof LaneNode || operator instanceof SortExec) {
          tasks.writeObject(operator);
        }
      }
    } catch (IOException e) {
      require(false, "An operator cannot be sent to a task: " + e);
    }
  }

  /** Stock Spark's run, once an assertion has made it. */
  public Run stock() {
    return stock;
  }

  /** Fails with the query, the decisions and both plans, unless the condition holds. */
  public void require(boolean condition, String problem) {
    if (!condition) {
      throw new AssertionError(
          "%s\n%s%s\nSettings: %s\nDecisions: %s\n\nStock Spark's plan:\n%s\nUnskew's plan:\n%s"
              .formatted(
                  problem,
                  origin,
                  description,
                  settings,
                  unskew.decisions(),
                  stock.planText(),
                  unskew.planText()),
          unskew.failure() == null ? stock.failure() : unskew.failure());
    }
  }

  private Run requireRules(String... rules) {
    require(!unskew.rules().isEmpty(), "No decision reports a lane");
    require(unskew.rules().containsAll(List.of(rules)), "Expected the rules " + List.of(rules));
    return unskew;
  }

  private Run run(Function<SparkSession, Dataset<Row>> which, Map<String, String> ownSettings) {
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(ownSettings);
    return Run.of(which, all);
  }

  private void compareRows(List<String> expected, List<String> actual) {
    List<String> missing = without(expected, actual);
    List<String> extra = without(actual, expected);
    require(
        missing.isEmpty() && extra.isEmpty(),
        "Rows differ. Of stock Spark's %d, Unskew lacks %s\nand adds %s"
            .formatted(expected.size(), firstOf(missing), firstOf(extra)));
    for (int row = 0; ordered && row < expected.size(); row++) {
      require(
          expected.get(row).equals(actual.get(row)),
          "The order differs at row %d: stock Spark %s, Unskew %s"
              .formatted(row, expected.get(row), actual.get(row)));
    }
  }

  /** The difference of two multisets, sorted. */
  private static List<String> without(List<String> rows, List<String> others) {
    Map<String, Integer> surplus = new TreeMap<>();
    rows.forEach(row -> surplus.merge(row, 1, Integer::sum));
    others.forEach(row -> surplus.merge(row, -1, Integer::sum));
    List<String> left = new ArrayList<>();
    surplus.forEach((row, count) -> left.addAll(Collections.nCopies(Math.max(count, 0), row)));
    return left;
  }

  private static String firstOf(List<String> rows) {
    return rows.size() + ": " + rows.subList(0, Math.min(rows.size(), ROWS_SHOWN));
  }

  /**
   * The plan's lines, without the two nodes that only watch and report. Stages are numbered in the
   * order they happen to finish, so every number in an id goes.
   */
  private static List<String> operatorsOf(Run run) {
    return run.planText()
        .lines()
        .map(line -> line.replaceFirst("^[ :+-]*", ""))
        .filter(line -> !line.startsWith("KeySample") && !line.startsWith("SkewKept"))
        .map(line -> line.replaceAll("(#|id=|QueryStage |\\*\\(|_common_expr_)\\d+", "$1"))
        .toList();
  }
}
