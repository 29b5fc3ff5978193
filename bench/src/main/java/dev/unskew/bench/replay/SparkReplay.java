package dev.unskew.bench.replay;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.ReplayListenerBus;
import org.apache.spark.sql.execution.ui.SQLAppStatusListener;
import org.apache.spark.status.AppStatusListener;
import org.apache.spark.status.ElementTrackingStore;
import org.apache.spark.util.kvstore.InMemoryStore;
import scala.Option;

/** The peer: what the History Server does to open an uncompressed log, with no server around it. */
public final class SparkReplay {
  private SparkReplay() {}

  public static void main(String[] args) throws IOException {
    SparkConf conf = new SparkConf().set("spark.appStateStore.asyncTracking.enable", "false");
    ElementTrackingStore store = new ElementTrackingStore(new InMemoryStore(), conf);
    ReplayListenerBus bus = new ReplayListenerBus();
    bus.addListener(new AppStatusListener(store, conf, false, Option.empty(), Option.empty()));
    bus.addListener(new SQLAppStatusListener(conf, store, false));
    try (InputStream log = new BufferedInputStream(Files.newInputStream(Path.of(args[0])))) {
      if (!bus.replay(log, args[0], false, ReplayListenerBus.SELECT_ALL_FILTER())) {
        throw new IOException("Spark could not replay " + args[0]);
      }
    }
    store.close(false);
  }
}
