package dev.unskew.eventlog.diagnosis;

import dev.unskew.core.Decision;
import dev.unskew.eventlog.diagnosis.Finding.Advice;
import dev.unskew.eventlog.model.Settings;
import dev.unskew.eventlog.plan.PlanNode;
import java.util.List;
import java.util.Map;

/** Whether Unskew's extension would remove a skew, and the advice that says so. */
record Coverage(boolean covered, Advice advice) {
  private static final String EXTENSION = "dev.unskew.UnskewExtension";

  static Coverage of(StageContext context, Site site, List<Decision> decisions) {
    Settings settings = context.aqe().settings();
    if (decisions.stream().anyMatch(decision -> decision.outcome() == Decision.Outcome.DRY_RUN)) {
      return set("Let Unskew act: this was a dry run.", "spark.unskew.dryRun", "false");
    }
    if (!decisions.isEmpty()) {
      return not("Unskew was loaded, and did not remove all of this skew; its decision says why.");
    }
    if (context.stage().query().isStreaming()) {
      return not("Unskew does not cover streaming queries.");
    }
    if (!isCovered(site)) {
      return not("Unskew does not cover this " + site.operator().name() + ".");
    }
    if (!context.application().isAtLeast(3, 5)) {
      return not("Unskew covers this operator, but only on Spark 3.5 or later.");
    }
    if (!settings.text("spark.sql.extensions").orElse("").contains("dev.unskew.")) {
      return load(context);
    }
    if (!settings.flag("spark.unskew.enabled", true)) {
      return set("Switch Unskew on: it was loaded, but disabled.", "spark.unskew.enabled", "true");
    }
    return context.isAdaptive()
        ? not("Unskew was loaded, but saw no partition here that was worth a lane.")
        : set("Switch AQE on: Unskew was loaded, and needs it.", AqeSettings.ENABLED, "true");
  }

  private static boolean isCovered(Site site) {
    PlanNode operator = site.operator();
    return site.shuffle() != null
        && switch (operator.role()) {
          case SHUFFLE_JOIN, BROADCAST_JOIN, WINDOW, AGGREGATE ->
              !operator.name().matches(".*(Pandas|Python).*");
          default -> false;
        };
  }

  private static Coverage load(StageContext context) {
    boolean spark4 = context.application().isAtLeast(4, 0);
    boolean hasOthers = context.aqe().settings().text("spark.sql.extensions").isPresent();
    String code =
        "--jars \"$(unskew jar%s)\" --conf spark.sql.extensions=%s%s"
            .formatted(
                spark4 ? "" : " --spark 3.5",
                EXTENSION,
                context.isAdaptive() ? "" : " --conf " + AqeSettings.ENABLED + "=true");
    String text =
        "Load Unskew, which covers this operator: it spreads the hot partition over many tasks, with no change to the query or its rows."
            + (hasOthers
                ? " Append it, after a comma, to the extensions that you already load."
                : "");
    return new Coverage(true, new Advice("unskew", text, code));
  }

  private static Coverage set(String text, String name, String value) {
    return new Coverage(true, Adviser.settings("unskew", text, Map.of(name, value)));
  }

  private static Coverage not(String text) {
    return new Coverage(false, new Advice("unskew-not-covered", text));
  }
}
