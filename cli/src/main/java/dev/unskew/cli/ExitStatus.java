package dev.unskew.cli;

/** What a command returns to the shell. */
final class ExitStatus {
  static final int DONE = 0;

  /** A gate or check that the user asked for failed. */
  static final int CHECK_FAILED = 1;

  static final int BAD_INPUT = 2;
  static final int FAILURE = 3;

  private ExitStatus() {}
}
