package dev.unskew.plan;

import dev.unskew.spark.Cluster;
import dev.unskew.spark.Plans;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.internal.SQLConf;

/** The query whose stage is being planned, and the application that runs it. */
record Execution(SparkSession session) {
  private static final Pattern COLUMNAR_ENGINES =
      Pattern.compile("(?i)comet|gluten|rapids|com\\.nvidia|auron|blaze");
  private static final Set<String> SORT_SHUFFLE =
      Set.of("sort", "tungsten-sort", "org.apache.spark.shuffle.sort.sortshufflemanager");

  /** -1 outside a SQL execution. */
  long id() {
    String id = session.sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
    return id == null ? -1 : Long.parseLong(id);
  }

  SQLConf conf() {
    return session.sessionState().conf();
  }

  Cluster cluster() {
    return Cluster.of(session.sparkContext());
  }

  boolean runsStockEngine() {
    SparkConf conf = session.sparkContext().conf();
    return SORT_SHUFFLE.contains(conf.get("spark.shuffle.manager", "sort").toLowerCase(Locale.ROOT))
        && !COLUMNAR_ENGINES
            .matcher(conf.get("spark.plugins", "") + conf.get("spark.sql.extensions", ""))
            .find();
  }

  /** Whether the query is a command that stores its rows. The noop sink stores none. */
  boolean writesToTable() {
    QueryExecution query = SQLExecution.getQueryExecution(id());
    return query != null
        && query.analyzed() instanceof Command command
        && !(command instanceof V2WriteCommand write && write.table().name().equals("noop-table"));
  }

  /**
   * Whether a final stage's rows are collected, or go to a writer that declares what it needs.
   * Otherwise they may become an RDD or a cache, whose tasks the user's code will see.
   */
  boolean hidesTasksOf(SparkPlan result) {
    QueryExecution query = SQLExecution.getQueryExecution(id());
    return query != null
        && !query.optimizedPlan().exists(InMemoryRelation.class::isInstance)
        && Plans.nodes(query.executedPlan())
            .anyMatch(node ->
                node instanceof AdaptiveSparkPlanExec
                    && node.outputSet().equals(result.outputSet()));
  }
}
