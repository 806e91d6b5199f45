package dev.hindsight.cli;

import dev.hindsight.cli.client.Endpoint;
import dev.hindsight.cli.client.Refusal;
import dev.hindsight.cli.client.Service;
import dev.hindsight.cli.terminal.Failure;
import dev.hindsight.cli.terminal.Terminal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** What all commands share. Each tells its outcome twice: in lines for people, and in an object for {@code --json}. */
@Command(sortOptions = false, abbreviateSynopsis = true, footerHeading = "%nExamples:%n")
abstract class Subcommand implements Callable<Integer> {

    @ParentCommand
    private Cli cli;

    @Spec
    private CommandSpec spec;

    /** @param result the object for {@code --json}, which is filled step by step so that a failure keeps what was done */
    abstract void run(ObjectNode result);

    /** The API parameters that this command offers as options. */
    List<ApiParameter> apiParameters() {
        return List.of();
    }

    /** An option that would help, and that the refusal itself does not name. */
    Optional<String> adviceFor(Refusal refusal) {
        return Optional.empty();
    }

    @Override
    public final Integer call() {
        ObjectNode result = JsonNodeFactory.instance.objectNode();
        int status = ExitCode.OK;
        try {
            run(result);
        } catch (Failure failure) {
            failure.lines().forEach(line -> cli.warn(failure instanceof Refusal ? reword(line) : line));
            if (failure instanceof Refusal refusal) {
                adviceFor(refusal).ifPresent(cli::warn);
            }
            result.set(
                    "problem",
                    failure instanceof Refusal refusal
                            ? refusal.problem()
                            : result.objectNode().put("detail", cli.withoutKey(String.join("\n", failure.lines()))));
            status = failure instanceof Failure.WrongUsage ? ExitCode.USAGE : ExitCode.SOFTWARE;
        }
        Terminal terminal = cli.terminal();
        if (cli.printsJson()) {
            terminal.print(result.toString());
        }
        if (terminal.hasLostOutput()) {
            cli.warn("The output could not be written in full.");
            return ExitCode.SOFTWARE;
        }
        return status;
    }

    final Service connect() {
        return new Service(new Endpoint(cli.environment()), cli.patience(), cli.terminal(), cli::warn);
    }

    final void say(String line) {
        if (!cli.printsJson()) {
            cli.terminal().print(line);
        }
    }

    final void warn(String line) {
        cli.warn(line);
    }

    final String reword(String advice) {
        return new OptionSpelling(apiParameters()).reword(advice);
    }

    /** The API parameters that were given as options. */
    final Map<String, List<String>> query() {
        Map<String, List<String>> query = new LinkedHashMap<>();
        for (ApiParameter parameter : apiParameters()) {
            OptionSpec option = spec.findOption(parameter.option());
            Object value = option.getValue();
            if (value != null) {
                query.put(parameter.name(), value instanceof List ? option.stringValues() : List.of(value.toString()));
            }
        }
        return query;
    }

    final boolean isDryRun() {
        return List.of("true").equals(query().get(ApiParameters.DRY_RUN.name()));
    }
}
