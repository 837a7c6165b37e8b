package dev.waybill.cli.admin.access;

import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.Channel;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.Secrets;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "user",
        description = "Manages local users, their groups and their API tokens.",
        subcommands = UserCommand.Token.class,
        footerHeading = Noun.EXAMPLES,
        footer = {
            "  waybill user list",
            "  waybill user add alice agents",
            "  waybill user groups alice agents supervisors",
            "  waybill user disable alice",
            "  waybill user enable alice",
            "  waybill user password admin --new-password-file secret.txt",
            "  waybill user token create alice --label 'nightly import' --days 30",
            "  waybill user token list alice",
            "  waybill user token revoke ID"
        })
public final class UserCommand extends Noun {
    private static final String NEW_PASSWORD = "Holds it, or - for standard input (or set WAYBILL_NEW_PASSWORD).";

    public UserCommand(Installation installation) {
        super(installation);
    }

    @Command(description = "Lists the users.")
    void list() throws IOException {
        table(get("/users"), "name", "groups", "disabled");
    }

    @Command(description = "Makes a user, with a password and no rights but their groups'.")
    void add(
            @Parameters(index = "0", paramLabel = "USER") String name,
            @Parameters(index = "1..*", arity = "0..*", paramLabel = "GROUP") @Nullable List<String> groups,
            @Option(names = "--new-password-file", paramLabel = "FILE", description = NEW_PASSWORD) @Nullable Path file)
            throws IOException {
        claimAnyInput(file);
        try (Door door = open()) {
            Map<String, ?> user = Map.of("password", newPassword(name, file), "groups", items(groups));
            table(door.call("PUT", target("users", name, ""), Map.of("If-None-Match", "*"), user), "name", "groups");
        }
    }

    @Command(description = "Sets a password. While the server is stopped this needs no other, so it recovers admin's.")
    void password(
            @Parameters(paramLabel = "USER") String name,
            @Option(names = "--new-password-file", paramLabel = "FILE", description = NEW_PASSWORD) @Nullable Path file)
            throws IOException {
        claimAnyInput(file);
        try (Door door = open()) {
            Map<String, ?> password = Map.of("password", newPassword(name, file));
            done(
                    door.call("PUT", target("users", name, "/password"), Map.of(), password),
                    "The password of " + name + " is set.");
        }
    }

    @Command(description = "Shows a user's groups, or replaces them.")
    void groups(
            @Parameters(index = "0", paramLabel = "USER") String name,
            @Parameters(index = "1..*", arity = "0..*", paramLabel = "GROUP") @Nullable List<String> groups,
            @Option(names = "--none", description = "Takes the user out of every group.") boolean none)
            throws IOException {
        if (none && !items(groups).isEmpty()) {
            throw Exit.USAGE.because("Give groups or --none, and not both");
        } else if (none || !items(groups).isEmpty()) {
            done(
                    call("PUT", target("users", name, "/groups"), Map.of("groups", items(groups))),
                    "The groups of " + name + " are now " + items(groups) + ".");
        } else {
            table(get(target("users", name, "")), "name", "groups");
        }
    }

    @Command(description = "Stops a user's password, tokens and open connections.")
    void disable(@Parameters(paramLabel = "USER") String name) throws IOException {
        done(call("PUT", target("users", name, "/disabled"), Map.of("disabled", true)), name + " is disabled.");
    }

    @Command(description = "Undoes disable.")
    void enable(@Parameters(paramLabel = "USER") String name) throws IOException {
        done(call("PUT", target("users", name, "/disabled"), Map.of("disabled", false)), name + " is enabled.");
    }

    private void claimAnyInput(@Nullable Path passwordFile) {
        if (Channel.AS_FILE.equals(passwordFile)) {
            claimStandardInput("the new password");
        }
    }

    private String newPassword(String name, @Nullable Path file) throws IOException {
        return Secrets.given(installation, file, "WAYBILL_NEW_PASSWORD").orElseGet(() -> {
            String otherWays = "--new-password-file or WAYBILL_NEW_PASSWORD";
            String typed = Secrets.ask("A new password for " + name, otherWays);
            if (!typed.equals(Secrets.ask("The same again", otherWays))) {
                throw Exit.USAGE.because("The two passwords differ. Nothing was changed");
            }
            return typed;
        });
    }

    @Command(name = "token", description = "Manages API tokens, which have their user's rights.")
    static final class Token {
        @ParentCommand
        @SuppressWarnings("NullAway.Init")
        private UserCommand user;

        @Command(description = "Issues a token, and prints it this once.")
        void create(
                @Parameters(paramLabel = "USER") String name,
                @Option(names = "--label", paramLabel = "TEXT", defaultValue = "", description = "What it is for.")
                        String label,
                @Option(
                                names = "--days",
                                paramLabel = "N",
                                defaultValue = "90",
                                description = "How long it lasts (90).")
                        int days)
                throws IOException {
            JsonObject token = user.call("POST", target("users", name, "/tokens"), Map.of("label", label, "days", days))
                    .asJsonObject();
            user.print(token, List.of(token.getString("secret")));
            user.remark("Token " + token.getString("id") + " lasts until " + token.getString("expiresAt")
                    + ". It cannot be shown again.");
        }

        @Command(description = "Lists a user's tokens.")
        void list(@Parameters(paramLabel = "USER") String name) throws IOException {
            user.table(user.get(target("users", name, "/tokens")), "id", "label", "issuedAt", "expiresAt");
        }

        @Command(description = "Ends a token, by the id that list shows.")
        void revoke(@Parameters(paramLabel = "ID") String id) throws IOException {
            JsonValue answer = user.call("DELETE", "/tokens/-?" + parameter("id", id), Map.of());
            user.done(answer, "The token is revoked.");
        }
    }
}
