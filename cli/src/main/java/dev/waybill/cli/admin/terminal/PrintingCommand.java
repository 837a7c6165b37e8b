package dev.waybill.cli.admin.terminal;

import dev.waybill.cli.Installation;
import jakarta.json.JsonValue;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** A command that answers for people, or in JSON. Data goes to stdout, remarks to stderr. */
public abstract class PrintingCommand {
    public final Installation installation;

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Prints the answer as JSON, for scripts.")
    protected boolean json;

    @Spec
    private CommandSpec spec;

    protected PrintingCommand(Installation installation) {
        this.installation = installation;
    }

    public Progress progress() {
        return new Progress(spec.commandLine().getErr(), Channel.ERR.isTerminal(installation));
    }

    public void table(JsonValue rows, String... fields) {
        print(rows, Terminal.table(rows, fields));
    }

    public void done(JsonValue answer, String remark) {
        print(answer, List.of());
        remark(remark);
    }

    public void print(JsonValue answer, List<String> forPeople) {
        printLines(json ? List.of(Terminal.json(answer)) : forPeople);
    }

    /** Returns only once they are out, so that a full disk or a closed pipe does not pass for success. */
    public void printLines(List<String> lines) {
        PrintWriter out = spec.commandLine().getOut();
        lines.forEach(line -> out.println(Terminal.escape(line)));
        Output.requireWritten(out);
    }

    public void remark(String text) {
        spec.commandLine().getErr().println(Terminal.escape(text));
        spec.commandLine().getErr().flush();
    }
}
