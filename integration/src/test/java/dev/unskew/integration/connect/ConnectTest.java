package dev.unskew.integration.connect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unskew.integration.Jvm;
import dev.unskew.testing.TestSpark;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.connect.service.SparkConnectService;
import org.junit.jupiter.api.Test;
import org.sparkproject.connect.grpc.Server;
import org.sparkproject.connect.grpc.netty.NettyServerBuilder;

/** A Spark Connect client gets lanes from a server that has the jar, with nothing of its own. */
class ConnectTest {
  private static final String QUERY =
      """
      SELECT id, sum(id) OVER (PARTITION BY k ORDER BY id)
      FROM (SELECT id, IF(id % 2 = 0, 0, id) AS k FROM range(0, 200, 1, 3)) JOIN range(100) AS users(k) USING (k)
      """;

  @Test
  void clientGetsTheSameRowsFromALane() throws Exception {
    List<String> events = new CopyOnWriteArrayList<>();
    TestSpark.session()
        .sparkContext()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onOtherEvent(SparkListenerEvent event) {
                if (event.getClass().getName().equals("dev.unskew.DecisionEvent")) {
                  events.add(event.toString());
                }
              }
            });

    String output =
        runClient(
            "SET spark.unskew.enabled = false",
            QUERY,
            "SET spark.unskew.enabled = true",
            "SET spark.unskew.testing.force = true",
            QUERY);

    assertThat(rowsOf(2, output)).as(output).hasSize(150).isEqualTo(rowsOf(5, output));
    assertThat(events).singleElement().asString().contains("SPLIT", "split-join", "window");
  }

  private static List<String> rowsOf(int statement, String output) {
    String prefix = statement + ": ";
    return output
        .lines()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()))
        .sorted()
        .toList();
  }

  private static String runClient(String... statements) throws Exception {
    // Spark 3.5's own start-up would listen on every interface.
    Server server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .addService(new SparkConnectService(false))
            .build()
            .start();
    try {
      Path client = Jvm.ROOT.resolve("integration/connect-client/target");
      List<String> classPath =
          List.of(
              client.resolve("classes").toString(),
              Files.readString(client.resolve("classpath.txt")));
      List<String> arguments =
          new ArrayList<>(
              List.of(
                  "dev.unskew.integration.client.Client", "sc://127.0.0.1:" + server.getPort()));
      arguments.addAll(List.of(statements));
      return Jvm.start(
              System.getProperty("unskew.java25"),
              classPath,
              Map.of(),
              arguments.toArray(String[]::new))
          .finish();
    } finally {
      server.shutdownNow();
      TestSpark.stop();
    }
  }
}
