package dev.unskew.cli.logs;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.unskew.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One run of the command line. Every JSON report that a test asks for is held to its schema. */
record Unskew(int status, String out, String err) {
  static final Path ROOT = Path.of(System.getProperty("unskew.root"));
  static final Path RESOURCES = ROOT.resolve("cli/src/test/resources");
  static final JsonMapper JSON = JsonMapper.shared();

  private static final Schema DIAGNOSE = schema("diagnose");
  private static final Schema COMPARE = schema("compare");

  static Unskew run(Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
    int status = Main.run(new PrintWriter(out), new PrintWriter(err), words);
    return new Unskew(status, out.toString(), err.toString());
  }

  static JsonNode diagnose(Object... arguments) {
    Stream<Object> command = Stream.of("diagnose", "--format", "json");
    return run(Stream.concat(command, Stream.of(arguments)).toArray()).json(DIAGNOSE);
  }

  static JsonNode compare(Object before, Object after) {
    return run("compare", "--format", "json", before, after).json(COMPARE);
  }

  /** The only application that {@code arguments} lead to. */
  static JsonNode application(Object... arguments) {
    JsonNode applications = diagnose(arguments).get("applications");
    assertThat(applications).hasSize(1);
    return applications.get(0);
  }

  /** The only finding in {@code log}. */
  static JsonNode finding(Path log) {
    JsonNode findings = application(log).get("findings");
    assertThat(findings).hasSize(1);
    return findings.get(0);
  }

  static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asString).toList();
  }

  /** One field of each element. */
  static List<String> texts(JsonNode array, String field) {
    return array.valueStream().map(element -> element.get(field).asString()).toList();
  }

  /** The message of a run that refused its input, as it must: on one line, with status 2. */
  String refusal() {
    assertThat(status).as(err).isEqualTo(2);
    assertThat(out).isEmpty();
    assertThat(err).hasLineCount(1);
    return err;
  }

  private JsonNode json(Schema schema) {
    assertThat(status).as(err).isZero();
    JsonNode report = JSON.readTree(out);
    assertThat(schema.validate(report)).isEmpty();
    return report;
  }

  private static Schema schema(String command) {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
        .getSchema(JSON.readTree(ROOT.resolve("docs/schema/" + command + ".schema.json")));
  }
}
