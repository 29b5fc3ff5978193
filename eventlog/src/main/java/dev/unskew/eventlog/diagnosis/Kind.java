package dev.unskew.eventlog.diagnosis;

/** Why a few tasks held a stage up. */
public enum Kind {
  /** A shuffle sent far more data to some tasks than to the rest. */
  KEY_SKEW,
  /** Even input, but lopsided output or pairs. */
  EXPLOSION,
  /** Uneven files or splits. */
  INPUT_SKEW,
  /** Even data, in fewer tasks than there are slots. */
  TOO_FEW_PARTITIONS,
  /** Even data, and a task that was slow anyway. */
  STRAGGLER;

  /** Whether the spread of the data is to blame. */
  public boolean isSkew() {
    return this != STRAGGLER;
  }

  @Override
  public String toString() {
    return Words.id(this);
  }
}
