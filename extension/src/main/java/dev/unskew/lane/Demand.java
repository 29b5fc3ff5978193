package dev.unskew.lane;

import java.util.Collections;
import java.util.List;

/**
 * What an operator would like of its child's lane.
 *
 * @param tasks about how many tasks each home should become
 * @param reruns whether the rows will be computed more than once, and so must come out the same
 * @param ordered whether it will use the child's order, so that a sort-merge join pays for itself
 */
record Demand(List<Integer> tasks, boolean reruns, boolean ordered) {
  boolean isWhole() {
    return tasks.stream().allMatch(count -> count == 1);
  }

  /** Tasks for the little that is left of the rows once they are aggregated. */
  List<Integer> fewer() {
    return tasks.stream().map(count -> (count + 3) / 4).toList();
  }

  Demand whole() {
    return withTasks(Collections.nCopies(tasks.size(), 1));
  }

  Demand withTasks(List<Integer> others) {
    return new Demand(others, reruns, ordered);
  }

  Demand rerunning(boolean also) {
    return new Demand(tasks, reruns || also, ordered);
  }

  Demand inOrder(boolean wanted) {
    return new Demand(tasks, reruns, wanted);
  }
}
