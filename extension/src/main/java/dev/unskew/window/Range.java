package dev.unskew.window;

import java.io.Serializable;

/**
 * A task's place among those of one hot key. Ends are exclusive.
 *
 * <p>Rows that tie are never parted, unless they are so many that they get ranges of their own,
 * which hold nothing else.
 *
 * @param tiesStart the first of the ranges that share this one's ties; or just this one
 */
record Range(int task, int keyStart, int keyEnd, int tiesStart, int tiesEnd)
    implements Serializable {
  /** Whether all its rows tie with each other and with those of its neighbours. */
  boolean isAllTies() {
    return tiesEnd - tiesStart > 1;
  }
}
