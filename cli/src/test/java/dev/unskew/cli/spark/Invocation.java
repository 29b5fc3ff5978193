package dev.unskew.cli.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unskew.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** One run of the command line, in this JVM. */
record Invocation(int status, String out, String err) {
  static final Path SAMPLES = Path.of("src/test/resources/reports");
  static final Path ORDERS = SAMPLES.resolve("orders.csv");

  static Invocation of(Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
    int status = Main.run(new PrintWriter(out), new PrintWriter(err), words);
    return new Invocation(status, out.toString(), err.toString());
  }

  /** The output, after asserting the status. */
  String outputWith(int expected) {
    assertThat(status).as(err).isEqualTo(expected);
    return out;
  }

  void assertSample(String name) throws IOException {
    assertThat(outputWith(0)).isEqualToIgnoringWhitespace(Files.readString(SAMPLES.resolve(name)));
  }

  void assertRefused(String... words) {
    assertThat(outputWith(2)).isEmpty();
    assertThat(err).contains(words).doesNotContain("Exception").hasSizeLessThan(400);
  }
}
