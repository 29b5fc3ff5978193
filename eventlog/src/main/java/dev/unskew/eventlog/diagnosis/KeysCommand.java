package dev.unskew.eventlog.diagnosis;

import dev.unskew.eventlog.plan.Lineage;
import java.util.Optional;

/** Writes the {@code unskew keys} command that would name a finding's hot keys. */
final class KeysCommand {
  private KeysCommand() {}

  /** PATH stands for the data where the log does not hold one whole path for it. */
  static String of(Site site, Secrets secrets) {
    Optional<Lineage> lineage = Lineage.of(site.source(), site.keys());
    String path = lineage.map(Lineage::path).filter(found -> !found.isEmpty()).orElse("PATH");
    String columns = String.join(",", lineage.map(Lineage::columns).orElse(site.keyColumns()));
    return "unskew keys %s --by %s"
        .formatted(quoted(secrets.hide(path.replaceFirst("^file:/+", "/"))), quoted(columns));
  }

  private static String quoted(String word) {
    return word.matches("[\\w/][\\w/.,:=@+-]*") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
