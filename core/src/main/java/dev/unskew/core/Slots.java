package dev.unskew.core;

import java.util.PriorityQueue;

/** Replays tasks on a number of task slots. */
public final class Slots {
  private Slots() {}

  /** When the last task ends, if each in turn takes the first free slot. */
  public static double finishTime(double[] taskTimes, int slots) {
    PriorityQueue<Double> busyUntil = new PriorityQueue<>();
    double finish = 0;
    for (double time : taskTimes) {
      double end = time + (busyUntil.size() < slots ? 0 : busyUntil.remove());
      busyUntil.add(end);
      finish = Math.max(finish, end);
    }
    return finish;
  }
}
