package dev.unskew.library;

/** Checks the numbers that callers give. */
final class Limits {
  static final int MAX_SALTS = 100_000;

  private Limits() {}

  static int within(String name, int value, int most) {
    if (value < 1 || value > most) {
      throw new IllegalArgumentException(name + " must be from 1 to " + most + ", not " + value);
    }
    return value;
  }
}
