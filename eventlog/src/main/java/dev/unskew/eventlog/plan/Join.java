package dev.unskew.eventlog.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * A join operator's arguments.
 *
 * @param type as Spark prints it, such as {@code LeftOuter}; empty if it is none that we know
 * @param hasCondition whether pairs with equal keys must pass a further test
 */
public record Join(
    PlanNode node,
    String type,
    List<String> leftKeys,
    List<String> rightKeys,
    boolean hasCondition) {
  private static final List<String> TYPES =
      List.of(
          "Inner",
          "Cross",
          "LeftOuter",
          "RightOuter",
          "FullOuter",
          "LeftSemi",
          "LeftAnti",
          "LeftSingle",
          "ExistenceJoin");
  private static final Set<String> FLAGS = Set.of("BuildLeft", "BuildRight", "true", "false");

  public static Join of(PlanNode node) {
    String type = node.name().equals("CartesianProduct") ? "Cross" : "";
    List<List<String>> keys = new ArrayList<>();
    boolean hasCondition = false;
    for (String argument : PlanText.arguments(node.details())) {
      if (!type.isEmpty()) {
        hasCondition |= !FLAGS.contains(argument);
      } else if (argument.startsWith("[")) {
        keys.add(PlanText.arguments(argument.substring(1)));
      } else {
        type = TYPES.stream().filter(argument::startsWith).findFirst().orElse("");
      }
    }
    return keys.size() < 2
        ? new Join(node, type, List.of(), List.of(), hasCondition)
        : new Join(node, type, keys.get(0), keys.get(1), hasCondition);
  }

  public List<String> keys(Side side) {
    return side == Side.LEFT ? leftKeys : rightKeys;
  }

  public PlanNode child(Side side) {
    return side == Side.LEFT ? node.children().getFirst() : node.children().getLast();
  }

  /** Whether AQE may cut this side into pieces, and repeat the other for each. */
  public boolean canSplit(Side side) {
    return switch (type) {
      case "Inner", "Cross" -> true;
      case "LeftOuter", "LeftSemi", "LeftAnti" -> side == Side.LEFT;
      case "RightOuter" -> side == Side.RIGHT;
      default -> false;
    };
  }

  public boolean canBroadcast(Side side) {
    return canSplit(side.other())
        || (side == Side.RIGHT && (type.equals("ExistenceJoin") || type.equals("LeftSingle")));
  }

  /** Whether a row of this side that matches nothing has no effect on the result. */
  public boolean dropsUnmatched(Side side) {
    return canBroadcast(side) || type.equals("LeftSemi");
  }

  /** Spark turns {@code a <=> b} into two keys, a coalesce and an isnull. */
  public boolean matchesNulls() {
    return leftKeys.stream().anyMatch(key -> key.contains("isnull(") || key.contains("coalesce("));
  }

  /** The type in words, such as "left outer". */
  public String typeInWords() {
    return type.replace("Join", "").replaceAll("(?<=.)(?=[A-Z])", " ").toLowerCase(Locale.ROOT);
  }
}
