package dev.unskew.core;

/**
 * Whether two results hold the same rows, in any order.
 *
 * @param rows how many rows the expected result has
 * @param detail one sentence that says what was found
 */
public record RowCheck(boolean equal, long rows, String detail) {}
