package dev.unskew;

import dev.unskew.core.Decision;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What Unskew decided, with hot keys' values, for the process that ran the queries. */
public final class Decisions {
  private static final Logger LOG = LoggerFactory.getLogger(Decisions.class);
  private static final int MOST_KEPT = 1000;
  private static final Map<SparkSession, Deque<Decision>> BY_SESSION = new WeakHashMap<>();

  private Decisions() {}

  /** The last 1,000 decisions about this session's queries, oldest first. */
  public static synchronized List<Decision> of(SparkSession session) {
    return List.copyOf(BY_SESSION.getOrDefault(session, new ArrayDeque<>()));
  }

  /** Keeps {@code decision} for the library, and logs {@code shown}. */
  static void publish(SparkSession planner, Decision decision, Decision shown) {
    // Spark fills a cache from a copy of the session, which the user never sees.
    QueryExecution query = SQLExecution.getQueryExecution(decision.executionId());
    keep(query == null ? planner : query.sparkSession(), decision);
    LOG.info("Unskew: {}", shown.summary());
    planner
        .sparkContext()
        .listenerBus()
        .post(new DecisionEvent(DecisionEvent.FORMAT_VERSION, shown));
  }

  private static synchronized void keep(SparkSession session, Decision decision) {
    Deque<Decision> decisions = BY_SESSION.computeIfAbsent(session, unused -> new ArrayDeque<>());
    decisions.addLast(decision);
    if (decisions.size() > MOST_KEPT) {
      decisions.removeFirst();
    }
  }
}
