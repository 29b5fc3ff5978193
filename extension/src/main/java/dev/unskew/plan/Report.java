package dev.unskew.plan;

import dev.unskew.core.Decision;
import dev.unskew.core.Decision.Outcome;
import dev.unskew.core.Declined;
import dev.unskew.core.Rule;
import dev.unskew.load.Region;
import dev.unskew.load.ShuffleInput;
import dev.unskew.spark.Exprs;
import dev.unskew.spark.Plans;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/**
 * Puts a region's skew, and what was done about it, into a {@link Decision}.
 *
 * @param parent the name of the operator above the region
 */
record Report(Skew skew, String parent, long executionId) {
  Decision split(Outcome outcome, Set<Rule> rules, int slices, double savingMillis) {
    String actions = rules.stream().map(Rule::action).collect(Collectors.joining(", then "));
    return decision(
        outcome,
        rules.stream().map(Rule::id).toList(),
        null,
        "%d slices: %s.".formatted(slices, actions),
        slices,
        savingMillis);
  }

  Decision declined(Declined declined) {
    return decision(Outcome.DECLINED, List.of(), declined.reason().id(), declined.detail(), 0, 0);
  }

  ShuffleInput hotInput() {
    return skew.heaviestIn(skew.balance().hotPartitions());
  }

  private Decision decision(
      Outcome outcome,
      List<String> rules,
      @Nullable String reason,
      String detail,
      int slices,
      double savingMillis) {
    ShuffleInput input = hotInput();
    return new Decision(
        executionId,
        outcome,
        operator(input),
        keyColumns(input),
        rules,
        reason,
        detail,
        input.partitions(),
        skew.balance().hotPartitions().length,
        slices,
        skew.balance().hotShare(),
        Math.round(savingMillis),
        input.hotKeys(skew.balance()::isHot));
  }

  /** The first operator above the hot read that does more than pass rows on. */
  private String operator(ShuffleInput input) {
    return Region.operators(skew.root())
        .filter(each ->
            !(each instanceof SortExec
                || each instanceof ProjectExec
                || each instanceof FilterExec))
        .filter(
            each -> Plans.nodes(each).skip(1).anyMatch(node -> Plans.isSame(node, input.read())))
        .reduce((upper, lower) -> lower)
        .map(SparkPlan::nodeName)
        .orElse(parent)
        .replace("(skew=true)", "");
  }

  /** Only the columns' names, since a key's expression may hold the user's literals. */
  private static List<String> keyColumns(ShuffleInput input) {
    return input.keyColumns().stream()
        .flatMap(Exprs::parts)
        .filter(Attribute.class::isInstance)
        .map(column -> ((Attribute) column).name())
        .distinct()
        .toList();
  }
}
