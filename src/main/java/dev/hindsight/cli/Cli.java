package dev.hindsight.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hindsight.cli.client.Endpoint;
import dev.hindsight.cli.client.Patience;
import dev.hindsight.cli.terminal.Failure;
import dev.hindsight.cli.terminal.Terminal;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses the arguments, and runs the command that they name. */
@Command(
        name = "hindsight",
        description = {
            "Talks to the Hindsight at HINDSIGHT_URL (http://localhost:8080 by default), with the API key in"
                    + " HINDSIGHT_KEY. With no command, the jar is the service itself.",
            "Exits with 0, with 1 for a refusal or a failure, and with 2 for wrong usage."
        },
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = "%nExamples:%n",
        footer = {
            "  hindsight suggest extracts/2024-01-01.csv > dimensions/customer.yaml",
            "  hindsight apply dimensions",
            "  hindsight load customer extracts/*.csv --mode full",
            "  hindsight export customer -o history.parquet",
            "  hindsight load --help"
        })
public final class Cli {

    private static final Set<String> OWN_OPTIONS = Set.of("-h", "--help", "-V", "--version", "--json");

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print one JSON object, for scripts.")
    private boolean json;

    @Option(
            names = "--retries",
            paramLabel = "N",
            scope = ScopeType.INHERIT,
            description =
                    "How often to try again if the service is busy or down, after 1, 2, 4... seconds. 3 by default.")
    private int retries = 3;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            scope = ScopeType.INHERIT,
            description = "How long the service may give no sign of life. A load may take longer. 30 by default.")
    private int timeout = 30;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private final Map<String, String> environment;
    private final PrintWriter out;
    private final Terminal terminal;

    Cli(Map<String, String> environment, PrintWriter out, PrintWriter err, Optional<PrintWriter> screen) {
        this.environment = environment;
        this.out = out;
        this.terminal = new Terminal(out, err, screen);
    }

    /** The service takes only settings, such as {@code --server.port=9000}. A misspelt command must not start it. */
    public static boolean isCommand(String[] arguments) {
        return Stream.of(arguments)
                .anyMatch(argument ->
                        OWN_OPTIONS.contains(argument) || !(argument.isBlank() || argument.startsWith("-")));
    }

    /** Runs a command, and gives its exit status. */
    public static int run(String[] arguments) {
        // Some releases of Java have a console even where the output is redirected, which picocli sees through.
        Optional<PrintWriter> screen = Optional.ofNullable(System.console())
                .filter(console -> CommandLine.Help.Ansi.AUTO.enabled())
                .map(Console::writer);
        int status = new Cli(System.getenv(), writer(FileDescriptor.out), writer(FileDescriptor.err), screen)
                .execute(arguments);
        stopOtherThreads();
        return status;
    }

    /** Java 17's HTTP client cannot be closed, and its waiting thread would hold up the exit for 300 ms. */
    private static void stopOtherThreads() {
        Thread.currentThread().getThreadGroup().interrupt();
        Thread.interrupted();
    }

    int execute(String... arguments) {
        var commandLine = new CommandLine(this);
        for (Subcommand command : List.of(
                new SuggestCommand(),
                new PlanCommand(),
                new ApplyCommand(),
                new LoadCommand(),
                new RunCommand(),
                new StatusCommand(),
                new LoadsCommand(),
                new RevertCommand(),
                new ForgetCommand(),
                new EraseCommand(),
                new ExportCommand(),
                new LookupCommand())) {
            var subcommand = new CommandLine(command);
            command.apiParameters()
                    .forEach(parameter -> subcommand.getCommandSpec().addOption(parameter.spec()));
            commandLine.addSubcommand(subcommand);
        }
        commandLine
                .getCommandSpec()
                .version("Hindsight "
                        + Objects.requireNonNullElse(
                                Cli.class.getPackage().getImplementationVersion(), "(not packaged)"));
        return commandLine
                .setOut(out)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(30)
                .setParameterExceptionHandler((wrong, all) -> explain(wrong))
                .execute(arguments);
    }

    Map<String, String> environment() {
        return environment;
    }

    Terminal terminal() {
        return terminal;
    }

    boolean printsJson() {
        return json;
    }

    Patience patience() {
        if (timeout < 1) {
            throw new Failure.WrongUsage("--timeout is " + timeout + ". Give 1 or more seconds.");
        }
        return new Patience(retries, Duration.ofSeconds(timeout));
    }

    void warn(String line) {
        terminal.warn(withoutKey(line));
    }

    String withoutKey(String message) {
        return Endpoint.withoutKey(message, environment);
    }

    private int explain(ParameterException wrong) {
        if (wrong instanceof UnmatchedArgumentException unmatched && unmatched.isUnknownOption()) {
            // The option's value is left out of the message, since it may be an API key.
            String option = unmatched.getUnmatched().get(0).replaceFirst("(?s)=.*", "");
            warn("There is no option " + option + "."
                    + (option.matches("--(url|key|api-key|token)") ? " Set HINDSIGHT_URL and HINDSIGHT_KEY." : ""));
        } else {
            warn(String.valueOf(wrong.getMessage()));
        }
        Set<String> commands = wrong.getCommandLine().getSubcommands().keySet();
        if (!commands.isEmpty()) {
            warn("The commands are " + String.join(", ", commands) + ".");
        } else if (wrong instanceof UnmatchedArgumentException unmatched
                && !unmatched.getSuggestions().isEmpty()) {
            warn("Did you mean " + String.join(" or ", unmatched.getSuggestions()) + "?");
        }
        warn("See " + wrong.getCommandLine().getCommandSpec().qualifiedName() + " --help.");
        return ExitCode.USAGE;
    }

    /** Writes UTF-8 whatever the locale, since a scheduler's is often ASCII and a definition must keep its letters. */
    private static PrintWriter writer(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), true, UTF_8);
    }
}
