package dev.unskew.core.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The start of a result.
 *
 * @param firstRows numbers, booleans and nulls as they are, and other values as text
 * @param rows how many the whole result has
 */
public record Preview(List<Column> columns, List<List<@Nullable Object>> firstRows, long rows) {
  public record Column(String name, String type) {}
}
