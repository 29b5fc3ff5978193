package dev.unskew.core;

import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/**
 * The {@code spark.unskew.*} settings.
 *
 * @param reorderFloatingPoint whether an ordered window may add floating-point numbers in ranges
 * @param force whether to build lanes whatever their size and cost, and let planning errors through
 */
public record Settings(
    boolean enabled,
    boolean dryRun,
    Set<Rule> disabledRules,
    boolean showKeys,
    boolean reorderFloatingPoint,
    boolean force) {
  public static final String DISABLED_RULES = "spark.unskew.disabledRules";
  public static final String REORDER_FLOATING_POINT = "spark.unskew.reorderFloatingPoint";

  /**
   * Reads the settings.
   *
   * @param lookup gives the value for a name and a default
   * @throws BadInputException if a value makes no sense
   */
  public static Settings read(BinaryOperator<String> lookup) {
    return new Settings(
        flag(lookup, "spark.unskew.enabled", true),
        flag(lookup, "spark.unskew.dryRun", false),
        Arrays.stream(lookup.apply(DISABLED_RULES, "").split(",", -1))
            .map(String::strip)
            .filter(id -> !id.isEmpty())
            .map(Settings::rule)
            .collect(Collectors.toUnmodifiableSet()),
        flag(lookup, "spark.unskew.showKeys", false),
        flag(lookup, REORDER_FLOATING_POINT, false),
        flag(lookup, "spark.unskew.testing.force", false));
  }

  private static boolean flag(BinaryOperator<String> lookup, String name, boolean byDefault) {
    String value = lookup.apply(name, String.valueOf(byDefault));
    return switch (value.strip().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw new BadInputException(name + " must be true or false, not '" + value + "'");
    };
  }

  private static Rule rule(String id) {
    return Arrays.stream(Rule.values())
        .filter(rule -> rule.id().equalsIgnoreCase(id))
        .findFirst()
        .orElseThrow(() ->
            new BadInputException(
                "%s names no rule '%s'; the rules are %s"
                    .formatted(DISABLED_RULES, id, ruleIds())));
  }

  private static String ruleIds() {
    return Arrays.stream(Rule.values()).map(Rule::id).collect(Collectors.joining(", "));
  }
}
