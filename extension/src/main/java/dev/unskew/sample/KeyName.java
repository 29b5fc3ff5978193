package dev.unskew.sample;

import dev.unskew.core.Decision.HotKey;
import dev.unskew.core.Placeholders;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A key's value: the user's data, which must not reach a log.
 *
 * @param columns each column as text
 */
public record KeyName(List<@Nullable String> columns) implements Serializable {
  public boolean holdsNull() {
    return columns.stream().anyMatch(Objects::isNull);
  }

  public HotKey withShare(double share) {
    List<Optional<String>> placeholders = columns.stream().map(Placeholders::nameOf).toList();
    String placeholder =
        placeholders.stream().allMatch(Optional::isPresent)
            ? placeholders.stream().map(Optional::orElseThrow).collect(Collectors.joining(", "))
            : null;
    String value =
        columns.stream().map(c -> c == null ? "NULL" : c).collect(Collectors.joining(", "));
    return new HotKey(value, placeholder, share);
  }

  @Override
  public String toString() {
    return "(withheld)";
  }
}
