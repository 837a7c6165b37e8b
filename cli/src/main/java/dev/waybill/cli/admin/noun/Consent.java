package dev.waybill.cli.admin.noun;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.terminal.Channel;
import dev.waybill.cli.admin.terminal.Exit;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import picocli.CommandLine.Option;

/** The options of a command that cannot be undone, and the asking. */
public final class Consent {
    @Option(names = "--dry-run", description = "Says what it would do, and changes nothing.")
    public boolean dryRun;

    @Option(
            names = {"-y", "--yes"},
            description = "Goes ahead without asking. Needed when there is no terminal.")
    boolean given;

    /**
     * Returns only if the command may go ahead.
     *
     * @param act such as {@code delete 3 messages from orders}
     * @param word what must be typed
     */
    public void require(Noun command, String act, String word) throws IOException {
        if (given) {
            return;
        }
        if (!Channel.IN.isTerminal(command.installation) || !Channel.ERR.isTerminal(command.installation)) {
            throw Exit.USAGE.because("This would " + act + ". Add --yes to do it");
        }
        command.remark("This will " + act + ". To go ahead, type: " + word);
        String typed = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
        if (typed == null || !typed.strip().equalsIgnoreCase(word)) {
            throw Exit.FAILED.because("Nothing was changed");
        }
    }

    /** Deletes {@code what} at the route {@code target}, unless this is a dry run. Returns the sentence that tells of it. */
    public String delete(Noun command, Door door, String target, String what, String word) throws IOException {
        if (dryRun) {
            return "Would delete " + what + ".";
        }
        require(command, "delete " + what, word);
        door.send("DELETE", target).json();
        return "Deleted " + what + ".";
    }
}
