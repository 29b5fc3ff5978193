package dev.unskew.core.run;

import dev.unskew.core.Decision;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What running a query gave.
 *
 * @param preview null if the rows were saved instead
 * @param savedTo null if they were not
 * @param comparison null unless stock Spark ran too
 */
public record RunResult(
    @Nullable Preview preview,
    @Nullable String savedTo,
    List<Decision> decisions,
    @Nullable Comparison comparison) {

  /** False only if a comparison found different rows. */
  public boolean passed() {
    return comparison == null || comparison.rows().equal();
  }
}
