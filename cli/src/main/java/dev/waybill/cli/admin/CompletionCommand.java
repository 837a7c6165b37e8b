package dev.waybill.cli.admin;

import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.Output;
import dev.waybill.cli.admin.terminal.Terminal;
import dev.waybill.console.json.Views;
import java.io.PrintWriter;
import java.util.Map;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Prints the script that completes commands and options, for bash and zsh.",
        footerHeading = Noun.EXAMPLES,
        footer = {
            "  waybill completion > ~/.local/share/bash-completion/completions/waybill",
            "",
            "Or, for this shell alone: source <(waybill completion)"
        })
final class CompletionCommand implements Runnable {
    @Option(names = "--json", description = "Prints the answer as JSON, for scripts.")
    private boolean json;

    @Spec
    private CommandSpec spec;

    @Override
    public void run() {
        String script = AutoComplete.bash("waybill", spec.root().commandLine());
        PrintWriter out = spec.commandLine().getOut();
        // A shell wants no carriage return, on any system.
        out.print((json ? Terminal.json(Views.of(Map.of("script", script))) : script) + "\n");
        Output.requireWritten(out);
    }
}
