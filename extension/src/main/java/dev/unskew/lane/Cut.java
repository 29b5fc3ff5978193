package dev.unskew.lane;

/**
 * Into how many slices each side of a join is cut, for one home. Every pair of slices is a task.
 */
record Cut(int left, int right) {
  /** All tasks together may read this many times what the sides hold. */
  private static final double MOST_READS = 2.5;

  /** And they may spend this part of the pairs' work on more reading. */
  private static final double READING_PER_PAIR_WORK = 0.25;

  /** What it costs to judge a side's rows in a second pass. */
  private static final double SECOND_PASS = 1.7;

  /**
   * A join's side.
   *
   * @param reading the work of getting its rows once
   * @param canCut whether it can be sliced at all
   * @param judged whether its rows need a second pass if the other side is sliced
   * @param largestKey the size of its largest key's rows, as a multiple of a task's memory
   */
  record Side(double reading, boolean canCut, boolean judged, double largestKey) {}

  /** The cut into at most {@code tasks} that makes them shortest, without repeating too much. */
  static Cut best(int tasks, Side left, Side right, double pairWork) {
    double budget = MOST_READS * (left.reading + right.reading) + READING_PER_PAIR_WORK * pairWork;
    Cut best = new Cut(1, 1);
    for (int rows = 1; rows <= (left.canCut ? tasks : 1); rows++) {
      double affordable = (budget - rows * right.reading) / Math.max(1, left.reading);
      int most = (int) Math.min(right.canCut ? tasks / rows : 1, affordable);
      for (int columns : new int[] {Math.min(1, most), most}) {
        Cut cut = new Cut(rows, columns);
        if (columns > 0
            && cut.taskWork(left, right, pairWork) < best.taskWork(left, right, pairWork)) {
          best = cut;
        }
      }
    }
    return best;
  }

  /** For tests: the heavier side whatever it costs, and both if they are alike. */
  static Cut forced(int tasks, Side left, Side right) {
    double leftWeight = left.canCut ? left.reading + 1 : 0;
    double rightWeight = right.canCut ? right.reading + 1 : 0;
    if (tasks == 1 || leftWeight + rightWeight == 0) {
      return new Cut(1, 1);
    } else if (Math.min(leftWeight, rightWeight) > 0.7 * Math.max(leftWeight, rightWeight)) {
      return new Cut(2, 2);
    }
    return leftWeight > rightWeight ? new Cut(tasks, 1) : new Cut(1, tasks);
  }

  int slices(int side) {
    return side == Join.LEFT ? left : right;
  }

  private double taskWork(Side leftSide, Side rightSide, double pairWork) {
    double once = leftSide.reading / left + rightSide.reading / right + pairWork / left / right;
    return once
        * (leftSide.judged && right > 1 ? SECOND_PASS : 1)
        * (rightSide.judged && left > 1 ? SECOND_PASS : 1)
        * Math.max(1, buffered(leftSide, rightSide));
  }

  /**
   * A merge holds one side's rows of a key on the heap, and only an inner join may choose which.
   */
  private double buffered(Side leftSide, Side rightSide) {
    double leftKey = leftSide.largestKey / left;
    double rightKey = rightSide.largestKey / right;
    return leftSide.judged || rightSide.judged
        ? Math.max(leftSide.judged ? rightKey : 0, rightSide.judged ? leftKey : 0)
        : Math.min(leftKey, rightKey);
  }
}
