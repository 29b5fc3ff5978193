package dev.unskew.testing;

import dev.unskew.Decisions;
import dev.unskew.core.Decision;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.types.StructType;

/**
 * What one execution of a query gave.
 *
 * @param schema null if the query could not be built
 * @param plan null if the query could not be planned
 * @param failure null if the query finished
 */
public record Run(
    StructType schema,
    List<Row> rows,
    SparkPlan plan,
    List<Decision> decisions,
    Throwable failure) {

  /** Builds and collects a query in the shared session, under these settings. */
  public static Run of(Function<SparkSession, Dataset<Row>> query, Map<String, String> settings) {
    return TestSpark.with(settings, () -> collect(query, TestSpark.session()));
  }

  private static Run collect(Function<SparkSession, Dataset<Row>> query, SparkSession spark) {
    Set<Decision> earlier = Collections.newSetFromMap(new IdentityHashMap<>());
    earlier.addAll(Decisions.of(spark));
    StructType schema = null;
    SparkPlan plan = null;
    List<Row> rows = List.of();
    Throwable failure = null;
    try {
      Dataset<Row> result = query.apply(spark);
      schema = result.schema();
      plan = result.queryExecution().executedPlan();
      rows = result.collectAsList();
    } catch (Exception | LinkageError | AssertionError e) {
      failure = e;
    }
    List<Decision> decisions =
        Decisions.of(spark).stream().filter(each -> !earlier.contains(each)).toList();
    return new Run(schema, rows, plan, decisions, failure);
  }

  /** The rows as {@link RowText}, in the order they came. */
  public List<String> rowTexts() {
    return rows.stream().map(RowText::of).toList();
  }

  /** One column's values, in the order they came. */
  public <T> List<T> column(String name) {
    return rows.stream().map(row -> row.<T>getAs(name)).toList();
  }

  /** The final plan, as EXPLAIN prints it. */
  public String planText() {
    return plan == null ? "(no plan)\n" : plan.treeString();
  }

  /** The final plan's operators, those inside its query stages too. */
  public List<SparkPlan> operators() {
    List<SparkPlan> operators = new ArrayList<>();
    addOperators(plan, operators);
    return operators;
  }

  private static void addOperators(SparkPlan operator, List<SparkPlan> operators) {
    operators.add(operator);
    if (operator instanceof AdaptiveSparkPlanExec adaptive) {
      addOperators(adaptive.executedPlan(), operators);
    } else if (operator instanceof QueryStageExec stage) {
      addOperators(stage.plan(), operators);
    }
    for (int child = 0; child < operator.children().size(); child++) {
      addOperators(operator.children().apply(child), operators);
    }
  }

  /** Whether the final plan shows a lane. */
  public boolean hasLane() {
    return planText().contains("HotLane");
  }

  /** The rules of the lanes that ran. */
  public List<String> rules() {
    return decisions.stream()
        .filter(decision -> decision.outcome() == Decision.Outcome.SPLIT)
        .flatMap(decision -> decision.rules().stream())
        .toList();
  }

  /** The reasons given for keeping Spark's plan. */
  public List<String> reasons() {
    return decisions.stream()
        .filter(decision -> decision.outcome() == Decision.Outcome.DECLINED)
        .map(Decision::reason)
        .toList();
  }

  /** The failure's innermost Spark error class, or else its root cause's class; null if none. */
  @SuppressWarnings("deprecation") // Spark 3.5 has no getCondition.
  public String error() {
    String errorClass = null;
    String rootCause = null;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      rootCause = cause.getClass().getName();
      if (cause instanceof SparkThrowable spark && spark.getErrorClass() != null) {
        errorClass = spark.getErrorClass();
      }
    }
    return errorClass == null ? rootCause : errorClass;
  }
}
