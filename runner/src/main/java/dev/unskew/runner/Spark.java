package dev.unskew.runner;

import dev.unskew.UnskewExtension;
import dev.unskew.core.BadInputException;
import dev.unskew.core.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/**
 * The Spark application that a command runs in, with the extension loaded.
 *
 * @param settings the user's own, which win over every default here
 */
public record Spark(String master, Map<String, String> settings) {
  private static final int CONNECT_TIMEOUT_MILLIS = 5000;

  /** The same application, with a setting that applies unless the user gave it. */
  public Spark withDefault(String key, Object value) {
    Map<String, String> all = new HashMap<>(settings);
    all.putIfAbsent(key, value.toString());
    return new Spark(master, all);
  }

  /** Whether tasks run in this process. */
  public boolean isEmbedded() {
    return master.matches("local(\\[.*])?");
  }

  /** Starts the application, does the work and stops it. Errors in the input become short ones. */
  public <T> T run(Function<SparkSession, T> work) {
    SparkSession session = start();
    try {
      return work.apply(session);
    } catch (Exception problem) { // Spark throws checked exceptions without declaring them.
      throw SparkErrors.explain("", problem);
    } finally {
      session.stop();
    }
  }

  private SparkSession start() {
    settings.forEach(Spark::check);
    checkUnskewSettings();
    if (master.startsWith("spark://")) {
      requireReachable();
    }
    try {
      return SparkSession.builder().config(conf()).getOrCreate();
    } catch (Exception problem) {
      throw new BadInputException(
          "Spark cannot start on " + master + ": " + SparkErrors.summary(problem), problem);
    }
  }

  private SparkConf conf() {
    SparkConf conf =
        new SparkConf().setMaster(master).setAppName("unskew").set("spark.ui.enabled", "false");
    if (isEmbedded()) {
      conf.set("spark.driver.host", "127.0.0.1").set("spark.driver.bindAddress", "127.0.0.1");
    }
    settings.forEach(conf::set);
    append(conf, "spark.sql.extensions", UnskewExtension.class.getName());
    if (!isEmbedded()) {
      var jar = UnskewExtension.class.getProtectionDomain().getCodeSource().getLocation();
      append(conf, "spark.jars", jar.toString());
    }
    return conf;
  }

  private static void append(SparkConf conf, String list, String item) {
    String earlier = conf.get(list, "");
    if (!earlier.contains(item)) {
      conf.set(list, earlier.isEmpty() ? item : earlier + "," + item);
    }
  }

  /** Spark would notice a wrong value only once it is read, deep inside some query. */
  private static void check(String key, String value) {
    if (!key.startsWith("spark.")) {
      throw new BadInputException("--conf " + key + ": Spark's settings start with 'spark.'");
    }
    try {
      new SQLConf().setConfString(key, value);
    } catch (Exception problem) {
      throw new BadInputException("--conf " + key + ": " + SparkErrors.summary(problem), problem);
    }
  }

  /** The extension would only log a wrong value and stay off, and never see a wrong name. */
  private void checkUnskewSettings() {
    List<String> known = new ArrayList<>();
    Settings.read((key, byDefault) -> {
      known.add(key);
      return settings.getOrDefault(key, byDefault);
    });
    for (String key : settings.keySet()) {
      if (key.startsWith("spark.unskew.") && !known.contains(key)) {
        throw new BadInputException(
            "--conf " + key + ": the settings are " + String.join(", ", known));
      }
    }
  }

  /** Spark would retry for a minute, and then fail with no word of the master. */
  private void requireReachable() {
    String failure = "";
    for (String address : master.substring("spark://".length()).split(",", -1)) {
      try (Socket socket = new Socket()) {
        URI uri = URI.create("spark://" + address);
        socket.connect(new InetSocketAddress(uri.getHost(), uri.getPort()), CONNECT_TIMEOUT_MILLIS);
        return;
      } catch (IllegalArgumentException _) {
        failure = "expected spark://HOST:PORT";
      } catch (IOException problem) {
        failure = "cannot be reached (" + problem.getMessage() + ")";
      }
    }
    throw new BadInputException("--master " + master + ": " + failure);
  }
}
