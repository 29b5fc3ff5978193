package dev.unskew.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unskew.core.BadInputException;
import dev.unskew.report.Format;
import dev.unskew.report.Report;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that choose a report's form and place. */
final class ReportOptions {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command = CommandSpec.create();

  @Option(
      names = "--format",
      paramLabel = "text|json|html",
      description = "The report's form. Default: text, or what --output's extension says.")
  @Nullable Format format;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write the report here instead of to standard output.")
  @Nullable Path output;

  /** Refuses, before any work, an output that cannot be written or would replace an input. */
  void check(Collection<Path> inputs) {
    if (output == null) {
      return;
    }
    if (Files.isDirectory(output)) {
      throw new BadInputException(output + ": is a folder; --output needs a file's name");
    }
    Path folder = output.toAbsolutePath().getParent();
    if (folder == null || !Files.isDirectory(folder)) {
      throw new BadInputException(output + ": its folder does not exist");
    }
    if (Files.exists(output) && inputs.stream().anyMatch(this::isOutput)) {
      throw new BadInputException(output + ": is an input, and the report would overwrite it");
    }
  }

  Format format() {
    if (format != null) {
      return format;
    }
    String name = String.valueOf(output).toLowerCase(Locale.ROOT);
    if (name.endsWith(".html") || name.endsWith(".htm")) {
      return Format.HTML;
    }
    return name.endsWith(".json") ? Format.JSON : Format.TEXT;
  }

  void write(Report report) {
    String text = format().render(report, output == null && Ansi.AUTO.enabled());
    if (output == null) {
      PrintWriter out = command.commandLine().getOut();
      out.print(text);
      out.flush();
      return;
    }
    try {
      Files.write(output, text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new BadInputException(output + ": cannot be written (" + e + ")", e);
    }
  }

  private boolean isOutput(Path input) {
    try {
      return output != null && Files.exists(input) && Files.isSameFile(input, output);
    } catch (IOException e) {
      throw new BadInputException(input + ": cannot be read (" + e + ")", e);
    }
  }
}
