package dev.unskew.lane;

import dev.unskew.core.Declined;
import dev.unskew.core.Reason;
import dev.unskew.core.Rule;
import dev.unskew.core.Settings;
import dev.unskew.load.Balance;
import dev.unskew.load.Loads;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;

/** What all the lanes of one region share. */
public final class Context {
  final Settings settings;
  final Requests requests;
  final Loads loads;
  final Balance balance;
  final boolean writesFiles;
  final Repeatability repeatability = new Repeatability();

  /** How many columns the region's shuffles are partitioned by. */
  final int keyCount;

  final double taskMemoryBytes;

  /** The most bytes of rows that one join may hash, since a hash table cannot spill. */
  final double hashableBytes;

  private final Set<Rule> rules = EnumSet.noneOf(Rule.class);

  public Context(
      Settings settings,
      Requests requests,
      Loads loads,
      Balance balance,
      boolean writesFiles,
      double taskMemoryBytes,
      double hashableBytes) {
    this.settings = settings;
    this.requests = requests;
    this.loads = loads;
    this.balance = balance;
    this.writesFiles = writesFiles;
    this.keyCount = loads.inputs().get(0).keyColumns().size();
    this.taskMemoryBytes = taskMemoryBytes;
    this.hashableBytes = hashableBytes;
  }

  /** Whether a shuffle is partitioned by this column. */
  boolean isKey(Attribute column) {
    return loads.inputs().stream()
        .flatMap(input -> input.keyColumns().stream())
        .anyMatch(column::semanticEquals);
  }

  void use(Rule rule) {
    if (settings.disabledRules().contains(rule)) {
      throw new Declined(
          Reason.RULE_DISABLED, "%s names %s.".formatted(Settings.DISABLED_RULES, rule.id()));
    }
    rules.add(rule);
  }

  /** The rules that the lanes have used. */
  public Set<Rule> rules() {
    return Collections.unmodifiableSet(rules);
  }
}
