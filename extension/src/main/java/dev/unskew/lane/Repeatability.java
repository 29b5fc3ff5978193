package dev.unskew.lane;

import static dev.unskew.spark.Scala.list;

import dev.unskew.aggregate.Aggregation;
import dev.unskew.aggregate.Merging;
import dev.unskew.core.Declined;
import dev.unskew.core.Reason;
import dev.unskew.exec.HotLaneExec;
import dev.unskew.exec.RegroupExec;
import dev.unskew.spark.Exprs;
import dev.unskew.spark.Plans;
import dev.unskew.spark.Scala;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Nondeterministic;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.window.WindowExec;

/**
 * Traces which of an operator's values could come back different if a lost executor made Spark
 * compute them again. The order in which a shuffle is fetched varies, and with it {@code rand()},
 * {@code first()} and the last bits of a floating-point sum. A lane that reads its input twice must
 * not depend on those.
 */
final class Repeatability {
  /** What may differ in an operator's output. */
  private static final class Drift {
    final Set<ExprId> columns = new HashSet<>();
    boolean rows;
    boolean order;

    boolean affects(Expression expression) {
      return Exprs.parts(expression)
          .anyMatch(part ->
              part instanceof Attribute column
                  ? columns.contains(column.exprId())
                  : part instanceof UserDefinedExpression
                      ? !part.deterministic()
                      : part instanceof Nondeterministic && order);
    }

    void trace(List<? extends NamedExpression> outputs) {
      outputs.stream()
          .filter(each -> affects((Expression) each))
          .forEach(each -> columns.add(each.exprId()));
    }
  }

  private final IdentityHashMap<SparkPlan, Drift> known = new IdentityHashMap<>();

  /** Declines unless the operator's rows, and these values of them, are the same every time. */
  void require(SparkPlan operator, List<? extends Expression> values) {
    Drift drift = of(operator);
    if (drift.rows || values.stream().anyMatch(drift::affects)) {
      throw new Declined(
          Reason.UNREPEATABLE_INPUT,
          "The lane reads its input twice, and a random value, first() or a floating-point sum"
              + " upstream could change after a lost executor; save or cache that input first.");
    }
  }

  /** The same, for the keys and one function of an aggregate step over {@code source}. */
  void requireInputsOf(SparkPlan source, Aggregation step, int function) {
    List<Attribute> columns = Plans.output(source);
    boolean emitsBuffers = columns.size() == step.keys().size() + step.buffers().size();
    require(source, step.keys());
    require(source, List.of(step.functions().get(function)));
    if (emitsBuffers) {
      require(source, step.buffersIn(columns).get(function));
    }
  }

  private Drift of(SparkPlan operator) {
    Drift drift = known.get(operator);
    if (drift == null) {
      drift = trace(operator);
      known.put(operator, drift);
    }
    return drift;
  }

  private Drift trace(SparkPlan operator) {
    Drift drift = new Drift();
    boolean renames =
        operator instanceof UnionExec
            || operator instanceof RegroupExec
            || operator instanceof ReusedExchangeExec;
    for (SparkPlan source : sources(operator)) {
      Drift beneath = of(source);
      drift.rows |= beneath.rows;
      drift.order |= beneath.order;
      drift.columns.addAll(beneath.columns);
      List<Attribute> columns = Plans.output(source);
      for (int i = 0; renames && i < columns.size(); i++) {
        if (beneath.affects(columns.get(i))) {
          drift.columns.add(operator.output().apply(i).exprId());
        }
      }
    }
    if (operator instanceof ProjectExec project) {
      drift.trace(list(project.projectList()));
    } else if (operator instanceof WindowExec window) {
      drift.trace(list(window.windowExpression()));
    } else if (operator instanceof BaseAggregateExec aggregate) {
      traceAggregate(drift, Aggregation.of(aggregate), operator);
    } else if (operator instanceof LimitExec || operator instanceof SampleExec) {
      drift.rows |= drift.order;
    } else if (!renames && !(operator instanceof SortExec)) {
      drift.rows |=
          Scala.<Expression>list(operator.expressions()).stream().anyMatch(drift::affects);
    }
    drift.order |= operator instanceof ShuffleExchangeLike;
    return drift;
  }

  /** The plans whose rows an operator takes. A lane's cold side stands for all of it. */
  private static List<SparkPlan> sources(SparkPlan operator) {
    if (operator instanceof QueryStageExec stage) {
      return List.of(stage.plan());
    } else if (operator instanceof ReusedExchangeExec reused) {
      return List.of(reused.child());
    }
    List<SparkPlan> children = Plans.children(operator);
    return operator instanceof HotLaneExec ? children.subList(0, 1) : children;
  }

  private static void traceAggregate(Drift drift, Aggregation step, SparkPlan operator) {
    drift.rows |= step.grouping().stream().anyMatch(key -> drift.affects((Expression) key));
    List<AggregateExpression> merged = step.calls().stream().filter(Aggregation::merges).toList();
    List<List<Attribute>> arriving =
        Aggregation.merging(List.of(), merged).buffersIn(Plans.output(operator.children().head()));
    List<List<Attribute>> emitted =
        step.isPartial() ? step.buffersIn(Plans.output(operator)) : List.of();
    for (int i = 0; i < step.calls().size(); i++) {
      AggregateExpression call = step.calls().get(i);
      boolean drifts =
          (drift.order && Merging.of(call.aggregateFunction()) != Merging.ANY_ORDER)
              || (Aggregation.merges(call)
                  ? arriving.get(merged.indexOf(call)).stream().anyMatch(drift::affects)
                  : drift.affects(call));
      if (drifts) {
        List<Attribute> outputs =
            step.isPartial() ? emitted.get(i) : List.of(step.attributes().get(i));
        outputs.forEach(column -> drift.columns.add(column.exprId()));
      }
    }
    drift.trace(step.results());
  }
}
