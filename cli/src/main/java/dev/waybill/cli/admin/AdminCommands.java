package dev.waybill.cli.admin;

import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.access.AclCommand;
import dev.waybill.cli.admin.access.AuditCommand;
import dev.waybill.cli.admin.access.KeyCommand;
import dev.waybill.cli.admin.access.UserCommand;
import dev.waybill.cli.admin.destination.QueueCommand;
import dev.waybill.cli.admin.destination.SubscriberCommand;
import dev.waybill.cli.admin.destination.TopicCommand;
import dev.waybill.cli.admin.destination.TriggerCommand;
import dev.waybill.cli.admin.message.DeadLetterCommand;
import dev.waybill.cli.admin.message.MessageCommand;
import dev.waybill.cli.admin.network.NodeCommand;
import dev.waybill.cli.admin.network.OutgoingCommand;
import dev.waybill.cli.admin.network.PeerCommand;
import dev.waybill.cli.admin.node.DoorCommand;
import dev.waybill.cli.admin.node.OperationCommand;
import dev.waybill.cli.admin.node.StatusCommand;
import dev.waybill.cli.admin.node.TransactionCommand;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.store.BackupCommand;
import dev.waybill.cli.admin.store.InspectCommand;
import dev.waybill.cli.admin.store.MigrateCommand;
import dev.waybill.cli.admin.store.RestoreCommand;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.Mistakes;
import dev.waybill.cli.admin.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.UsageMessageSpec;

/** Adds the commands, and turns their failures into one line and an exit code. */
public final class AdminCommands {
    private AdminCommands() {}

    /** Reading every command's annotations takes a while, so if the first word names one, that one alone is added. */
    public static void addTo(CommandLine waybill, Installation installation, String... words) {
        System.getProperties().putIfAbsent("java.util.logging.SimpleFormatter.format", "waybill: %5$s%n");
        List<Object> all = new ArrayList<>(List.of(new StatusCommand(installation)));
        MessageCommand.shortForms(installation).forEach(all::add);
        all.addAll(List.of(
                new QueueCommand(installation),
                new TopicCommand(installation),
                new SubscriberCommand(installation),
                new MessageCommand(),
                new DeadLetterCommand(installation),
                new TriggerCommand(installation),
                new TransactionCommand(installation),
                new DoorCommand(installation),
                new OperationCommand(installation),
                new NodeCommand(installation),
                new PeerCommand(installation),
                new OutgoingCommand(installation),
                new UserCommand(installation),
                new AclCommand(installation),
                new KeyCommand(installation),
                new AuditCommand(installation),
                new BackupCommand(installation),
                new RestoreCommand(installation),
                new InspectCommand(installation),
                new MigrateCommand(installation),
                new ContextCommand(installation),
                new CompletionCommand()));
        List<Object> named = all.stream()
                .filter(command -> words.length > 0
                        && !(command instanceof CompletionCommand)
                        && command.getClass()
                                .getAnnotation(Command.class)
                                .name()
                                .equals(words[0]))
                .toList();
        for (Object command : named.isEmpty() ? all : named) {
            waybill.addSubcommand(command instanceof MessageCommand group ? group.withVerbs(installation) : command);
        }
        waybill.getSubcommands().values().forEach(AdminCommands::shareExamples);
        // A branch's id begins with its xid's format, which may be negative.
        Optional.ofNullable(waybill.getSubcommands().get("transaction"))
                .ifPresent(noun -> noun.setUnmatchedOptionsArePositionalParams(true));
        waybill.setExecutionStrategy(Mistakes::runUnlessGarbled)
                .setParameterExceptionHandler(Mistakes::report)
                .setUsageHelpAutoWidth(true);
        waybill.setCaseInsensitiveEnumValuesAllowed(true).setExecutionExceptionHandler((thrown, command, parsed) -> {
            Exit.Failure failure = Exit.failureOf(thrown);
            command.getErr().println("waybill: " + Terminal.escape(String.valueOf(failure.getMessage())));
            command.getErr().flush();
            return failure.exit.code;
        });
    }

    /** Gives each verb that has no examples of its own those of its noun's that use it. */
    private static void shareExamples(CommandLine noun) {
        for (CommandLine verb : noun.getSubcommands().values()) {
            UsageMessageSpec usage = verb.getCommandSpec().usageMessage();
            String words = noun.getCommandName() + " " + verb.getCommandName() + " ";
            if (Stream.of(usage.footer()).noneMatch(line -> line.contains(" " + verb.getCommandName() + " "))) {
                usage.footerHeading(Noun.EXAMPLES)
                        .footer(Stream.of(noun.getCommandSpec().usageMessage().footer())
                                .filter(line -> (line + " ").contains(" " + words))
                                .toArray(String[]::new));
            }
            shareExamples(verb);
        }
    }
}
