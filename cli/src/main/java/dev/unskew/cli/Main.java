package dev.unskew.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.unskew.core.BadInputException;
import dev.unskew.report.Printable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command line's entry point. */
@Command(
    name = "unskew",
    description = "Finds, explains and removes data skew in Apache Spark jobs.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    usageHelpWidth = 100)
public final class Main {
  private static final List<String> COMMANDS =
      List.of("demo", "diagnose", "compare", "keys", "run", "jar", "completion");

  private Main() {}

  public static void main(String[] args) {
    PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    System.exit(run(out, new PrintWriter(System.err, true, UTF_8), args));
  }

  /** Runs one command, and returns its {@link ExitStatus}. */
  public static int run(PrintWriter out, PrintWriter err, String... args) {
    try {
      return commandLine(args)
          .setOut(out)
          .setErr(err)
          .setExpandAtFiles(false)
          .setCaseInsensitiveEnumValuesAllowed(true)
          .setParameterExceptionHandler((problem, _) -> badUsage(problem, err))
          .setExecutionExceptionHandler((problem, _, _) -> failure(problem, err))
          .execute(args);
    } catch (VirtualMachineError | LinkageError problem) {
      return failure(problem, err);
    } finally {
      out.flush();
      err.flush();
    }
  }

  /** Loads only the command that was asked for: reflecting on the others costs start-up time. */
  private static CommandLine commandLine(String[] args) {
    boolean alone = args.length > 0 && COMMANDS.contains(args[0]) && !args[0].equals("completion");
    CommandLine commandLine = new CommandLine(new Main());
    for (String name : alone ? List.of(args[0]) : COMMANDS) {
      commandLine.addSubcommand(name, command(name));
    }
    return commandLine;
  }

  private static Class<?> command(String name) {
    return switch (name) {
      case "demo" -> DemoCommand.class;
      case "diagnose" -> DiagnoseCommand.class;
      case "compare" -> CompareCommand.class;
      case "keys" -> KeysCommand.class;
      case "run" -> RunCommand.class;
      case "jar" -> JarCommand.class;
      default -> Completion.class;
    };
  }

  private static int badUsage(ParameterException problem, PrintWriter err) {
    CommandLine command = problem.getCommandLine();
    err.println("unskew: " + Printable.line(String.valueOf(problem.getMessage())));
    UnmatchedArgumentException.printSuggestions(problem, err);
    if (command.getParent() == null) {
      command.usage(err);
    } else {
      err.println("Try 'unskew " + command.getCommandName() + " --help'.");
    }
    return ExitStatus.BAD_INPUT;
  }

  private static int failure(Throwable problem, PrintWriter err) {
    boolean badInput = problem instanceof BadInputException;
    String message = badInput ? String.valueOf(problem.getMessage()) : problem.toString();
    err.println("unskew: " + Printable.line(message));
    if (System.getenv("UNSKEW_DEBUG") != null) {
      problem.printStackTrace(err);
    } else if (!badInput) {
      err.println("Set UNSKEW_DEBUG=1 for the stack trace.");
    }
    return badInput ? ExitStatus.BAD_INPUT : ExitStatus.FAILURE;
  }

  @Command(
      description = {
        "Print a completion script for bash and zsh.",
        "Load it with: source <(unskew completion)"
      })
  static final class Completion implements Runnable {
    @CommandLine.Spec CommandLine.Model.CommandSpec spec = CommandLine.Model.CommandSpec.create();

    @Override
    public void run() {
      spec.commandLine().getOut().println(AutoComplete.bash("unskew", spec.root().commandLine()));
    }
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"unskew " + requireNonNullElse(version, "(unpackaged)")};
    }
  }
}
