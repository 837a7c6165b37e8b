package dev.waybill.cli.admin.noun;

import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Connection;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.door.GuessingDoor;
import dev.waybill.cli.admin.door.Pages;
import dev.waybill.cli.admin.terminal.Channel;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.PrintingCommand;
import dev.waybill.console.rest.Targets;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** What the verbs of a command share: the options that choose a door, and the making of requests. */
public abstract class Noun extends PrintingCommand {
    public static final String EXAMPLES = "%nExamples:%n";

    @Mixin
    protected Connection connection = new Connection();

    protected Noun(Installation installation) {
        super(installation);
    }

    /** Such as {@code /acls/-/who?name=orders}: in the query, a name can hold any character. */
    protected static String target(String collection, String name, String rest) {
        return "/" + collection + "/" + Targets.SEE_QUERY + rest + "?name=" + Targets.encode(name);
    }

    protected static String queue(String name, String rest) {
        return target("queues", name, rest);
    }

    protected static String parameter(String name, @Nullable Object value) {
        return value == null ? "" : "&" + name + "=" + Targets.encode(value.toString());
    }

    /** Takes a list as several words, or as one with commas or spaces. */
    protected static List<String> items(@Nullable List<String> words) {
        return Stream.ofNullable(words)
                .flatMap(List::stream)
                .flatMap(word -> Stream.of(word.split("[,\\s]+")))
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** A refusal of one of these queues or topics then says which other may have been meant. */
    protected Door open(String... named) throws IOException {
        return guessing(connection.open(installation, this::remark, true), named);
    }

    /** For what is meaningless on a stopped server's store, or would keep that server from starting. */
    protected Door openServer(String... named) throws IOException {
        return guessing(connection.open(installation, this::remark, false), named);
    }

    /** For a command that is about to read its data from there. */
    protected void claimStandardInput(String what) {
        if (connection.readsStandardInput()) {
            throw Exit.USAGE.because("Standard input cannot hold both a secret and " + what);
        } else if (Channel.IN.isTerminal(installation)) {
            remark("Reading " + what + " from the terminal. Ctrl-D ends it.");
        }
    }

    public JsonValue get(String target) throws IOException {
        return call("GET", target, Map.of());
    }

    public JsonValue call(String method, String target, Map<String, ?> body) throws IOException {
        try (Door door = open()) {
            return door.call(method, target, Map.of(), body);
        }
    }

    protected void remarkIfMore(Pages list) {
        if (list.more()) {
            remark("There may be more. Raise --limit to see them.");
        }
    }

    private static Door guessing(Door door, String... named) {
        return named.length == 0 ? door : new GuessingDoor(door, List.of(named));
    }
}
