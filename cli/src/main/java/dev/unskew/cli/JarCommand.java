package dev.unskew.cli;

import dev.unskew.core.BadInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "jar",
    description = "Print the path of the jar to give to Spark.",
    footer = {
      "",
      "  spark-submit --jars \"$(unskew jar)\" \\",
      "    --conf spark.sql.extensions=dev.unskew.UnskewExtension job.py"
    })
final class JarCommand implements Runnable {
  @Spec CommandSpec command = CommandSpec.create();

  @Option(
      names = "--spark",
      paramLabel = "VERSION",
      description = "The version of Spark that will load it: 3.5, or 4.0 to 4.3. Default: 4.")
  String spark = "4";

  @Override
  public void run() {
    boolean spark4 = spark.matches("4(\\.[0-3](\\..+)?)?");
    if (!spark4 && !spark.matches("3\\.5(\\..+)?")) {
      throw new BadInputException("--spark " + spark + ": there are jars for 3.5, and 4.0 to 4.3");
    }
    String module = spark4 ? "spark-4" : "spark-3.5";
    String name =
        "unskew-%s_%s-%s.jar"
            .formatted(
                module,
                spark4 ? "2.13" : "2.12",
                Main.class.getPackage().getImplementationVersion());
    Path home = Path.of(System.getProperty("unskew.home", "")).toAbsolutePath();
    Path jar =
        Stream.of(home.resolve("jars", name), home.resolve("extension", module, "target", name))
            .filter(Files::isRegularFile)
            .findFirst()
            .orElseThrow(() -> new IllegalStateException(name + " is missing from " + home));
    command.commandLine().getOut().println(jar);
  }
}
