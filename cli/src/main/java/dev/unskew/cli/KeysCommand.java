package dev.unskew.cli;

import dev.unskew.core.BadInputException;
import dev.unskew.core.keys.Gate;
import dev.unskew.core.keys.JoinForecast;
import dev.unskew.core.keys.KeyProfile;
import dev.unskew.library.Keys;
import dev.unskew.report.keys.ForecastReport;
import dev.unskew.report.keys.ProfileReport;
import dev.unskew.runner.keys.KeysRun;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "keys",
    description = "Find a table's hot keys, or forecast a join.",
    footer = {
      "",
      "  unskew keys events/ --by user_id --fail-above 10%%",
      "  unskew keys events/ --join users.csv --on user_id=id --type left"
    })
final class KeysCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "PATH",
      description = "A file, folder or glob; table:NAME; sql:QUERY; or a file that ends in .sql.")
  String source = "";

  @Option(
      names = "--by",
      paramLabel = "COLUMN[,COLUMN]",
      description = "The key: columns or SQL expressions.")
  @Nullable String by;

  @Option(
      names = "--where",
      paramLabel = "CONDITION",
      description = "Count only these rows of PATH.")
  @Nullable String where;

  @Option(names = "--top", paramLabel = "N", description = "The keys to list. Default: 10.")
  int top = 10;

  @Option(names = "--min-count", paramLabel = "N", description = "List no key with fewer rows.")
  long minCount;

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description = "The shuffle partitions to judge by. Default: Spark's setting, 200.")
  @Nullable Integer partitions;

  @Option(names = "--exact", description = "Recount the top keys in a second pass.")
  boolean exact;

  @Option(
      names = "--sample",
      paramLabel = "SHARE",
      converter = Share.class,
      description = "Count only a share of the rows, such as 5%%.")
  double sample = 1;

  @Option(
      names = "--no-bytes",
      description = "Leave out the share of bytes, and read only the key.")
  boolean noBytes;

  @Option(
      names = "--fail-above",
      paramLabel = "SHARE",
      converter = Share.class,
      description = "Exit with 1 if a key has more than this share of the rows, such as 10%%.")
  @Nullable Double failAbove;

  @Option(names = "--join", paramLabel = "OTHER", description = "Forecast a join with this table.")
  @Nullable String other;

  @Option(
      names = "--on",
      paramLabel = "COLUMN|LEFT=RIGHT[,...]",
      description = "The join's keys. Default: those of --by.")
  @Nullable String on;

  @Option(
      names = {"--type", "--join-type"},
      paramLabel = "inner|left|right|full|semi|anti",
      description = "The join's type. Default: inner.")
  @Nullable String type;

  @Mixin SparkOptions spark = new SparkOptions();
  @Mixin ReportOptions report = new ReportOptions();

  @Override
  public Integer call() {
    report.check(other == null ? spark.inputsWith(source) : spark.inputsWith(source, other));
    KeysRun run =
        new KeysRun(source, where, spark.tables(), spark.reader(), this::settings, failAbove);
    Gate gate = other == null ? profile(run) : forecast(run, other);
    return gate == null || gate.passed() ? ExitStatus.DONE : ExitStatus.CHECK_FAILED;
  }

  private @Nullable Gate profile(KeysRun run) {
    if (by == null || on != null || type != null) {
      throw new BadInputException("give --by COLUMN, or --join OTHER with --on and --type");
    }
    KeyProfile profile = run.profile(spark.spark(), by);
    Gate gate = gate(List.of(profile));
    report.write(new ProfileReport(profile.withMinCount(minCount), gate));
    return gate;
  }

  private @Nullable Gate forecast(KeysRun run, String right) {
    String keys = on == null ? by : on;
    if (keys == null) {
      throw new BadInputException("--join needs --on COLUMN, or --on LEFT=RIGHT");
    }
    if (sample < 1 || noBytes) {
      throw new BadInputException(
          "--join counts and weighs every row: drop --sample and --no-bytes");
    }
    JoinForecast forecast = run.forecast(spark.spark(), right, keys, type == null ? "inner" : type);
    Gate gate = gate(List.of(forecast.left(), forecast.right()));
    report.write(new ForecastReport(forecast, minCount, gate));
    return gate;
  }

  private Keys settings(Keys defaults) {
    Keys keys = defaults.top(top).sample(sample);
    keys = partitions == null ? keys : keys.partitions(partitions);
    keys = exact ? keys.exact() : keys;
    return noBytes ? keys : keys.withBytes();
  }

  private @Nullable Gate gate(List<KeyProfile> tables) {
    return failAbove == null ? null : Gate.of(failAbove, tables);
  }

  /** Reads 10% or 0.1. A bare 1 or 10 could mean either, and is refused. */
  static final class Share implements ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      if (text.matches("0?\\.\\d+|(100|\\d?\\d(\\.\\d+)?)%")) {
        BigDecimal number = new BigDecimal(text.replace("%", ""));
        double share = number.movePointLeft(text.endsWith("%") ? 2 : 0).doubleValue();
        if (share > 0) {
          return share;
        }
      }
      throw new TypeConversionException("'" + text + "' is no share; write it as 10% or 0.1");
    }
  }
}
